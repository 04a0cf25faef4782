// What the server sends, as view.go defines it.

export interface View {
  version: number;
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
  number: number;
  moves: number;
  branches: string[];
  comment: string;
  game: number;
  games: number;
  can: Record<string, boolean>;
  on: Record<string, boolean>;
  count: { score: string; note: string } | null;
  analysis: Analysis | null;
  report: Record<string, unknown> | null;
  review: Review | null;
  options: Option[];
  sizes: [number, number];
  notices: string[];
}

export interface Player {
  color: string;
  name: string;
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
