// What the server sends, as view.go defines it.

export interface View {
  version: number;
  id: string;
  place: number;
  engine: string;
  file: string;
  board: string;
  size: [number, number];
  turn: string;
  legal: boolean[];
  players: Player[];
  status: string;
  terms: string;
  about: string;
  number: number;
  moves: number;
  branches: string[];
  comment: string;
  game: number;
  games: number;
  can: Record<string, boolean>;
  on: Record<string, boolean>;
  count: { score: string; sum: string; note: string } | null;
  analysis: Analysis | null;
  report: Record<string, unknown> | null;
  review: Review | null;
  options: Option[];
  refusal: string;
  settings: Settings;
  notices: string[];
}

export interface Settings {
  name: string;
  size: string;
  color: string;
  rank: string;
  handicap: number;
  komi: number;
  rules: string;
  seconds: number;
  clock: string;
  fromHere: boolean;
}

export interface Heading {
  players: string;
  date: string;
  result: string;
}

export interface Player {
  color: string;
  name: string;
  written: string;
  prisoners: number;
  clock: Clock | null;
}

export interface Clock {
  main: number;
  period: number;
  periods: number;
  stones: number;
  used: number;
  running: boolean;
}

export interface Analysis {
  score: string;
  outlook: string;
  doubt: string;
  choice: string;
  moves: Move[];
  explanation: string;
  effort: string;
}

export interface Move {
  label: string;
  move: string;
  score: string;
  winRate: string;
  visits: string;
  prior: string;
  value: string;
  then: string[];
}

export interface Review {
  graph: string;
  moves: number;
  progress: string;
  verdict: string;
  grade: string;
  time: number;
  players: { color: string; words: string; worst: number[] }[];
}

export interface Option {
  name: string;
  type: "bool" | "int" | "float" | "choice" | "text" | "path";
  default: string;
  min?: number;
  max?: number;
  choices?: string[];
  help: string;
  value?: string;
}

export interface Point {
  x: number;
  y: number;
}
