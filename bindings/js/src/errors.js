// The errors. They are told apart with instanceof, or by their names.

/** @import * as Types from "./index.js" */

export class EngineError extends Error {
  name = "EngineError";
}

export class LoadError extends EngineError {
  name = "LoadError";
}

export class Refused extends EngineError {
  name = "Refused";
}

export class IllegalMove extends Error {
  name = "IllegalMove";

  /** @param {string} move @param {Types.IllegalMove["reason"]} reason */
  constructor(move, reason) {
    super(`${move} is ${{ occupied: "on a stone", ko: "forbidden by the ko rule", suicide: "suicide" }[reason]}`);
    this.move = move;
    this.reason = reason;
  }
}

export class JobFailed extends EngineError {
  name = "JobFailed";

  /** @param {string} message @param {Types.Failure} failure */
  constructor(message, failure = "other") {
    super(message);
    this.failure = failure;
  }
}

export class Crashed extends JobFailed {
  name = "Crashed";
}

/** An error on its way from a worker, which would lose its class. @typedef {{ name: string, message: string, failure?: Types.Failure }} Packed */

/** @type {(error: unknown) => Packed} */
export const pack = (error) =>
  error instanceof EngineError ? { ...error, message: error.message } : { name: "EngineError", message: String(error) };

/** @type {(packed: Packed) => EngineError} */
export function unpack({ name, message, failure }) {
  if (failure) return new (name === "Crashed" ? Crashed : JobFailed)(message, failure);
  return new ({ LoadError, Refused }[name] ?? EngineError)(message);
}
