/**
 * A Go (baduk) engine and a referee, for browsers and Node.
 *
 * Points are named as in GTP: "A1" is the bottom left. Scores, win rates and ownership are from Black's side.
 * What an engine does not know is null.
 */

/**
 * Starts an engine in a worker, and returns once it is ready.
 * @param engine "neural", which is in this package, or the URL or path of a .wasm from `gke build --target wasm`
 */
export function open(engine: string | URL, options?: OpenOptions): Promise<Engine>;

export type Color = "B" | "W";
export type ByColor<T> = Record<Color, T>;
/** A list of vertices, or one text with spaces. */
export type Moves = Iterable<string> | string;
/** The value of an engine's option. One that names a file takes a path or a URL. */
export type Value = string | number | boolean | URL;

export interface OpenOptions {
  signal?: AbortSignal;
  /** Hears how far each large file has come. */
  onProgress?: (progress: Progress) => void;
  /** The seconds that a job may go on after its stop or its time: by default 10, or 120 without the feature "stop". */
  hangAfter?: number;
  /** Any other key is an option of the engine, such as `strength`. */
  [option: string]: Value | AbortSignal | ((progress: Progress) => void) | undefined;
}

export interface Progress {
  /** A file is first downloaded, unless it is on the disk, and then read by the engine. */
  stage: "download" | "read";
  file: string;
  /** In bytes. */
  loaded: number;
  total: number | null;
}

/** A job ends at the first limit that it reaches. With none, the engine decides. */
export interface JobOptions {
  /** In seconds. */
  time?: number;
  nodes?: number;
  /** How many to offer. An engine in WebAssembly takes one. */
  threads?: number;
  /** By default each job draws one, so that games differ. */
  seed?: number;
  /** Options of the engine for this job alone, such as `{ strength: 3 }`. */
  options?: Record<string, Value>;
  /** Stops the job, and rejects with the signal's reason. To keep the best answer so far, call `stop`. */
  signal?: AbortSignal;
}

export interface AnalysisOptions extends JobOptions {
  /** Keep both players to some moves, or from them, for `depth` moves. */
  allow?: Moves;
  avoid?: Moves;
  depth?: number;
  /** Asks for the ownership after each best move. */
  moveOwnership?: boolean;
}

export interface MoveOptions extends JobOptions {
  clock?: Clock;
}

/** The seconds that the side to move has left. In byo-yomi, so many stones must be played within a period. */
export interface Clock {
  main?: number;
  increment?: number;
  period?: number;
  periods?: number;
  stones?: number;
}

/** An instance of an engine. Its jobs take turns. After a crash, the next call starts it afresh with the same options. */
export interface Engine {
  readonly info: Info;
  /** Returns all that the engine can say of a position. */
  analyze(game: Game, options?: AnalysisOptions): Promise<Report>;
  /** Analyzes, and yields reports as they come. With no limit, it goes on until you leave the loop, and other jobs wait. */
  watch(game: Game, options?: AnalysisOptions): AsyncGenerator<Report, void, void>;
  /** Returns the engine's move, without playing it: a vertex, "pass" or "resign". */
  move(game: Game, options?: MoveOptions): Promise<string>;
  /** Takes the game as over, and returns its score and dead stones. */
  count(game: Game, options?: JobOptions): Promise<Report>;
  /** Applies the rules at once, also during a job, and counts the game with the given stones as dead. */
  judge(game: Game, dead?: Moves): Promise<Judgement>;
  /** Sets an option, from the next job on. */
  setOption(name: string, value: Value): Promise<void>;
  getOption(name: string): Promise<string>;
  /** Returns the bytes of memory that the engine has taken, which only closing gives back. */
  memory(): Promise<number>;
  /** Ends the current job, which then gives its best answer so far. */
  stop(): void;
  /** Fails any job, and ends the worker. Closing again does nothing. */
  close(): Promise<void>;
}

/** What an engine says of itself. */
export interface Info {
  name: string;
  version: string;
  author: string;
  abiRevision: number;
  minSize: number;
  maxSize: number;
  maxThreads: number;
  features: Set<string>;
  options: Option[];
}

export interface Option {
  name: string;
  type: "bool" | "int" | "float" | "choice" | "text" | "path";
  default: string;
  help: string;
  min: number | null;
  max: number | null;
  choices: string[];
}

/** What an engine knows of a position. */
export interface Report {
  /** A copy of the game that was asked about. */
  game: Game;
  /** A vertex, "pass" or "resign". */
  move: string | null;
  score: number | null;
  scoreStdev: number | null;
  range: [number, number] | null;
  winRate: number | null;
  bestMoves: Candidate[] | null;
  /** From -1, White's, to 1, Black's, row by row from the top left. */
  ownership: number[] | null;
  /** Each point's probability before any search, and then that of a pass. An illegal move has -1. */
  policy: number[] | null;
  dead: string[] | null;
  seki: string[] | null;
  territory: ByColor<string[]> | null;
  labels: Record<string, string>;
  explanation: string;
  nodes: number;
  /** All that the position has had, in earlier jobs too. 0 if they are not counted. */
  rootVisits: number;
  stopped: boolean;
  /** The engine holds the game to be over. */
  finished: boolean;
}

/** One of the best moves. */
export interface Candidate {
  move: string;
  visits: number;
  score: number | null;
  winRate: number | null;
  value: number | null;
  prior: number | null;
  lcb: number | null;
  scoreStdev: number | null;
  /** The play that is expected after it. */
  variation: string[];
  /** After the move, if `moveOwnership` asked for it. */
  ownership: number[] | null;
}

/** What the rules say of a position, and its count if the game ended there. */
export interface Judgement {
  toMove: Color;
  stones: ByColor<string[]>;
  prisoners: ByColor<number>;
  legal: string[];
  /** The fixed points for the game's handicap, if the board has any. */
  handicap: string[];
  score: number;
  /** Each player's, without komi and handicap bonus. */
  points: ByColor<number>;
  dead: string[];
  seki: string[];
  territory: ByColor<string[]>;
}

export interface GameOptions {
  /** A side, or a width and a height. The default is 19. */
  size?: number | [number, number];
  /** By default 6.5, 7.5 under area scoring, or 0.5 with a handicap. */
  komi?: number;
  /** "japanese", the default, "chinese", "aga", "nz" or "tromp-taylor". */
  rules?: string;
  /** A count: put its stones down with `placeHandicap`, or your own with `setup`. */
  handicap?: number;
}

/** The contents of a file. Give bytes where you have them, so that the charset can be found. */
export type RecordFile = string | Blob | ArrayBuffer | ArrayBufferView;

export interface RecordOptions {
  /** Read only so many moves. */
  moves?: number;
  /** Counts from 1 in a collection. */
  game?: number;
  /** Such as "gbk", for a record that does not say. */
  charset?: string;
}

/** A game as its rules count it. */
export interface Count {
  /** Black's lead, with komi. */
  score: number;
  /** As in SGF: "B+3.5", or "0" for a draw. */
  result: string;
  /** A line for each player, such as "White: 14 territory + 1 prisoner + 6.5 komi = 21.5". */
  sum: string;
  /** The same in numbers. What does not count under the rules is 0. */
  terms: ByColor<Record<"territory" | "stones" | "prisoners" | "komi" | "handicap" | "total", number>>;
  dead: string[];
  seki: string[];
  territory: ByColor<string[]>;
}

/**
 * A game from the empty board. Like a record, it may hold a suicide, a ko that was taken back at once, or two moves by
 * one player. To keep a player to the rules, ask `isLegal`, or play with `strict`. Wrong input throws a RangeError.
 */
export class Game {
  constructor(options?: GameOptions);
  /** Reads the main line of a record in SGF, GIB, NGF or UGF. */
  static fromSgf(file: RecordFile, options?: RecordOptions): Promise<Game>;

  readonly width: number;
  readonly height: number;
  komi: number;
  handicap: number;
  rules: string;
  /** Setting it holds until the next move. */
  toMove: Color;
  /** As in SGF: "W+R" or "B+3.5". A resignation or a record sets it, as you may. A move clears it. */
  result: string | null;
  /** What a record says of the game, by SGF's names: PB and PW for the players, DT for the date, and so on. */
  properties: Record<string, string>;
  /** A record's comments, by the number of the move. 0 is the start. */
  comments: Record<number, string>;
  /** What had to be repaired or guessed in the record. */
  warnings: string[];
  /** The plays and passes. */
  readonly moves: [Color, string][];
  /** The color of each stone, by its vertex. */
  readonly stones: Record<string, Color>;
  /** How many stones each player has captured. */
  readonly prisoners: ByColor<number>;
  /** Whether the game ends in two passes or a resignation. The result of a record does not end it. */
  readonly over: boolean;

  /**
   * Makes a move such as "E5", "pass" or "resign", by default for the side to move. A play on a stone throws
   * IllegalMove. With `strict`, so does one that the rules of ko and suicide forbid.
   */
  play(move: string, options?: Color | { color?: Color; strict?: boolean }): void;
  /** Says whether the rules allow a move. What names no move is not legal. */
  isLegal(move: string, color?: Color): boolean;
  /** Returns the vertices where a player may play, row by row from the top left. A pass is always legal. */
  legalMoves(color?: Color): string[];
  /** Ends the game, by default as a loss for the side to move. A later move resumes it. */
  resign(color?: Color): void;
  /** Puts so many black stones, by default the game's handicap, on GTP's fixed points. White is then to move. */
  placeHandicap(stones?: number): void;
  /** Puts stones down without capturing, or with null takes them off. */
  setup(color: Color | null, ...vertices: string[]): void;
  /** Takes back a resignation, or else the last play or pass. */
  undo(): void;
  /** Returns the stones that are connected with the one on a vertex, or none if it is empty. */
  chain(vertex: string): string[];
  /** Counts the game as it stands, with the given stones as dead. */
  count(dead?: Moves): Promise<Count>;
  /** Writes the game as SGF, with its result, properties and comments. Store it as UTF-8. */
  toSgf(): Promise<string>;
  /** Returns a game that changes independently of this one. */
  copy(): Game;
  /** Returns x and y from the top left, or null for "pass". */
  point(vertex: string): [number, number] | null;
  /** Names a point, or null as "pass". */
  vertex(point: [number, number] | null): string;
  /** Draws the board. */
  toString(): string;
}

/** The rules forbid a move. */
export class IllegalMove extends Error {
  constructor(move: string, reason: IllegalMove["reason"]);
  move: string;
  reason: "occupied" | "ko" | "suicide";
}

/** Anything that goes wrong with an engine. */
export class EngineError extends Error {}
/** The engine cannot be found or loaded. */
export class LoadError extends EngineError {}
/** The engine does not take an option, a board or a request. It stays usable. */
export class Refused extends EngineError {}

export type Failure = "other" | "start" | "bug" | "move" | "memory" | "crash" | "hang";

/** A job failed. The engine stays usable. */
export class JobFailed extends EngineError {
  constructor(message: string, failure?: Failure);
  failure: Failure;
}

/** The engine crashed or hung. The next call starts it afresh. */
export class Crashed extends JobFailed {}
