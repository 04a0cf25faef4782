// The system calls of WASI's first preview, as far as Go makes them.

/** @import * as NodeFiles from "node:fs" */

/**
 * What a module may reach.
 * @typedef {object} System
 * @property {string[]} args the first is the module's own path
 * @property {Record<string, string | undefined>} env
 * @property {(stream: number, bytes: Uint8Array) => void} print gets standard output (1) and error (2)
 * @property {Uint8Array} [input] standard input
 * @property {{ fs: typeof NodeFiles, name: (path: string) => string }} [disk] and its name for a module's path
 * @property {(path: string) => Uint8Array | undefined} [download] gives a file that is not on the disk, or throws
 * @property {(path: string, loaded: number, total: number) => void} [onRead]
 */

/**
 * An open file is in memory or on the disk.
 * @typedef {{ path: string, position: number, size: number, appends?: boolean, bytes?: Uint8Array, fd?: number }} File
 * @typedef {{ type: number, size: number, dev?: bigint, ino?: bigint, mtimeNs?: bigint }} Stat
 */

/** @type {Record<string, number>} */
// biome-ignore format: a table
const errors = {
  EACCES: 2, EBADF: 8, EEXIST: 20, EINVAL: 28, EIO: 29, EISDIR: 31, ELOOP: 32, EMFILE: 33, ENAMETOOLONG: 37, ENOENT: 44,
  ENOSPC: 51, ENOSYS: 52, ENOTDIR: 54, ENOTEMPTY: 55, EPERM: 63, EROFS: 69,
};
const types = { device: 2, folder: 3, file: 4, link: 7 };
const root = 3; // the descriptor of "/", which is open from the start

/** @param {string} code such as "ENOENT" */
export const systemError = (code) => Object.assign(new Error(code), { code });

/** Thrown through a module that exits. */
export class Exit extends Error {
  /** @param {number} status */
  constructor(status) {
    super(`exit status ${status}`);
    this.status = status;
  }
}

/** @param {NodeFiles.BigIntStats | NodeFiles.Dirent} entry */
const typeOf = (entry) =>
  entry.isDirectory() ? types.folder : entry.isFile() ? types.file : entry.isSymbolicLink() ? types.link : types.device;

/** @param {NodeFiles.BigIntStats} stat */
const diskStat = (stat) => ({ ...stat, type: typeOf(stat), size: Number(stat.size) });

/** The state of one module. Its methods with underscores are the system calls. */
export class Wasi {
  /** @type {WebAssembly.Memory | undefined} set once the module exists */
  memory;
  /** @type {Map<number, File>} */
  files = new Map();
  #system;
  #lastFile = root;
  #view = new DataView(new ArrayBuffer(0));
  /** @type {string[]} a file in memory has its place here for a number */
  #seen = [];

  /** @param {System} system */
  constructor(system) {
    this.#system = system;
    const input = system.input ?? new Uint8Array();
    this.files.set(0, { path: "", position: 0, size: input.length, bytes: input });
  }

  /** Returns the imports. They take addresses as unsigned, and answer with error numbers. */
  imports() {
    /** @param {string} name */
    const systemCall = (name) => {
      const method = /** @type {Record<string, Function>} */ (/** @type {unknown} */ (this))[name];
      return (/** @type {(number | bigint)[]} */ ...args) => {
        try {
          if (!method) return errors.ENOSYS;
          method.apply(
            this,
            args.map((arg) => (typeof arg === "number" ? arg >>> 0 : Number(arg))),
          );
          return 0;
        } catch (error) {
          if (!(error instanceof Error && "code" in error)) throw error;
          return errors[String(error.code)] ?? errors.EIO;
        }
      };
    };
    return new Proxy({}, { get: (_, name) => systemCall(String(name)) });
  }

  get #data() {
    const buffer = /** @type {WebAssembly.Memory} */ (this.memory).buffer; // another one after the memory has grown
    if (this.#view.buffer !== buffer) this.#view = new DataView(buffer);
    return this.#view;
  }

  /** @type {(at: number, length: number) => Uint8Array<ArrayBuffer>} */
  bytes = (at, length) => new Uint8Array(this.#data.buffer, at, length);
  /** @type {(at: number, length: number) => string} */
  #path = (at, length) => `/${new TextDecoder().decode(this.bytes(at, length))}`;
  /** @type {(at: number, n: number) => void} */
  #put32 = (at, n) => this.#data.setUint32(at, n, true);
  /** @type {(at: number, n: number | bigint) => void} */
  #put64 = (at, n) => this.#data.setBigUint64(at, BigInt(n), true);

  get #disk() {
    if (!this.#system.disk) throw systemError("EROFS");
    return this.#system.disk;
  }

  /** @type {(at: number, length: number) => string} */
  #diskPath = (at, length) => this.#disk.name(this.#path(at, length));

  /** @param {number} fd */
  #file(fd) {
    const file = this.files.get(fd);
    if (!file) throw systemError("EBADF");
    return file;
  }

  /** @param {number} fd */
  #onDisk(fd) {
    const file = this.#file(fd);
    if (file.fd === undefined) throw systemError("EROFS");
    return file.fd;
  }

  /** @param {string} path */
  #download(path) {
    const bytes = this.#system.download?.(path);
    if (!bytes && !this.#system.disk) throw systemError("ENOENT");
    return bytes;
  }

  /** @type {(path: string, bytes: Uint8Array) => Stat} */
  #memoryStat(path, bytes) {
    if (!this.#seen.includes(path)) this.#seen.push(path);
    return { type: types.file, size: bytes.length, ino: BigInt(this.#seen.indexOf(path) + 1) };
  }

  /** @type {(at: number, stat: Stat) => void} */
  #putStat(at, { dev = 0n, ino = 0n, type, size, mtimeNs = 0n }) {
    for (const [i, n] of [dev, ino, type, 1, size, mtimeNs, mtimeNs, mtimeNs].entries()) this.#put64(at + 8 * i, n);
  }

  /** @type {(texts: string[], count: number, size: number) => void} */
  #putSizes(texts, count, size) {
    this.#put32(count, texts.length);
    this.#put32(size, new TextEncoder().encode(texts.join("")).length + texts.length);
  }

  /** @type {(texts: string[], pointers: number, at: number) => void} */
  #putTexts(texts, pointers, at) {
    for (const [i, text] of texts.entries()) {
      const bytes = new TextEncoder().encode(`${text}\0`);
      this.#put32(pointers + 4 * i, at);
      this.bytes(at, bytes.length).set(bytes);
      at += bytes.length;
    }
  }

  get #variables() {
    return Object.entries(this.#system.env).map(([name, value]) => `${name}=${value ?? ""}`);
  }

  /** Go passes one buffer at a time. @param {number} list */
  #buffer = (list) => this.bytes(this.#data.getUint32(list, true), this.#data.getUint32(list + 4, true));

  /** @type {(count: number, size: number) => void} */
  args_sizes_get = (count, size) => this.#putSizes(this.#system.args, count, size);
  /** @type {(pointers: number, at: number) => void} */
  args_get = (pointers, at) => this.#putTexts(this.#system.args, pointers, at);
  /** @type {(count: number, size: number) => void} */
  environ_sizes_get = (count, size) => this.#putSizes(this.#variables, count, size);
  /** @type {(pointers: number, at: number) => void} */
  environ_get = (pointers, at) => this.#putTexts(this.#variables, pointers, at);

  /** @type {(clock: number, precision: number, at: number) => void} */
  clock_time_get(clock, _, at) {
    this.#put64(at, clock === 0 ? BigInt(Date.now()) * 1000000n : Math.round(1 + performance.now() * 1e6));
  }

  /** @type {(at: number, length: number) => void} */
  random_get(at, length) {
    const most = 65536;
    for (let done = 0; done < length; done += most) crypto.getRandomValues(this.bytes(at + done, Math.min(length - done, most)));
  }

  sched_yield() {}

  /**
   * A library comes here only if a call waits for a goroutine that sleeps. Go asks again until the time has come.
   * @type {(subscriptions: number, events: number, count: number, at: number) => void}
   */
  poll_oneoff = (_subscriptions, _events, _count, at) => this.#put32(at, 0);

  /** @param {number} status */
  proc_exit(status) {
    throw new Exit(status);
  }

  /** @type {(fd: number, at: number) => void} */
  fd_prestat_get(fd, at) {
    if (fd !== root) throw systemError("EBADF");
    this.bytes(at, 8).set([0, 0, 0, 0, "/".length, 0, 0, 0]);
  }

  /** @type {(fd: number, at: number) => void} */
  fd_prestat_dir_name = (_, at) => this.bytes(at, 1).set(["/".charCodeAt(0)]);

  /** @type {(fd: number, at: number) => void} */
  fd_fdstat_get(fd, at) {
    this.bytes(at, 24).fill(0)[0] = fd < root ? types.device : fd === root ? types.folder : types.file;
  }

  fd_fdstat_set_flags() {}

  /** @type {(...args: number[]) => void} */
  path_open(_root, _lookup, at, length, how, rights, _inherited, flags, result) {
    const [creates, folder, exclusive, truncates] = [1, 2, 4, 8].map((bit) => how & bit);
    const [reads, writes, appends] = [rights & 2, rights & 64, Boolean(flags & 1)];
    const path = this.#path(at, length);
    const bytes = writes ? undefined : this.#download(path);
    /** @type {File} */
    const file = { path, position: 0, size: bytes?.length ?? 0, appends, bytes };
    if (!bytes) {
      const { fs, name } = this.#disk;
      const c = fs.constants;
      const access = !writes ? c.O_RDONLY : reads ? c.O_RDWR : c.O_WRONLY;
      const mode = (creates && c.O_CREAT) | (exclusive && c.O_EXCL) | (truncates && c.O_TRUNC) | (folder && c.O_DIRECTORY);
      file.fd = fs.openSync(name(path), access | mode | (appends ? c.O_APPEND : 0), 0o600); // WASI has no permissions to pass on
      file.size = fs.fstatSync(file.fd).size;
    }
    this.files.set(++this.#lastFile, file);
    this.#put32(result, this.#lastFile);
  }

  /** @param {number} fd */
  fd_close(fd) {
    const file = this.#file(fd);
    this.files.delete(fd);
    if (file.fd !== undefined) this.#disk.fs.closeSync(file.fd);
  }

  /** @type {(fd: number, list: number, count: number, position: number, result: number) => number} */
  fd_pread(fd, list, _, position, result) {
    const buffer = this.#buffer(list);
    const part = this.#file(fd).bytes?.subarray(position, position + buffer.length);
    if (part) buffer.set(part);
    const length = part?.length ?? this.#disk.fs.readSync(this.#onDisk(fd), buffer, 0, buffer.length, position);
    this.#put32(result, length);
    return length;
  }

  /** @type {(fd: number, list: number, count: number, result: number) => void} */
  fd_read(fd, list, count, result) {
    const file = this.#file(fd);
    const length = this.fd_pread(fd, list, count, file.position, result);
    file.position += length;
    if (length > 0) this.#system.onRead?.(file.path, file.position, file.size);
  }

  /** @type {(fd: number, list: number, count: number, position: number | null, result: number) => number} */
  fd_pwrite(fd, list, _, position, result) {
    const buffer = this.#buffer(list);
    const length = this.#disk.fs.writeSync(this.#onDisk(fd), buffer, 0, buffer.length, position);
    this.#put32(result, length);
    return length;
  }

  /** @type {(fd: number, list: number, count: number, result: number) => void} */
  fd_write(fd, list, count, result) {
    if (fd === 1 || fd === 2) {
      const bytes = this.#buffer(list).slice();
      this.#system.print(fd, bytes);
      this.#put32(result, bytes.length);
    } else {
      const file = this.#file(fd);
      file.position += this.fd_pwrite(fd, list, count, file.appends ? null : file.position, result);
    }
  }

  /** @type {(fd: number, offset: number, whence: number, result: number) => void} */
  fd_seek(fd, offset, whence, result) {
    const file = this.#file(fd);
    const position = offset + [0, file.position, this.#stat(fd).size][whence];
    if (!(position >= 0)) throw systemError("EINVAL");
    file.position = position;
    this.#put64(result, position);
  }

  /** @type {(fd: number) => Stat} */
  #stat(fd) {
    if (fd < root) return { type: types.device, size: 0 };
    const { path, bytes } = this.#file(fd);
    return bytes ? this.#memoryStat(path, bytes) : diskStat(this.#disk.fs.fstatSync(this.#onDisk(fd), { bigint: true }));
  }

  /** @type {(fd: number, result: number) => void} */
  fd_filestat_get = (fd, result) => this.#putStat(result, this.#stat(fd));

  /** @type {(...args: number[]) => void} */
  path_filestat_get(_root, follows, at, length, result) {
    const path = this.#path(at, length);
    const bytes = this.#download(path);
    if (bytes) return this.#putStat(result, this.#memoryStat(path, bytes));
    const { fs, name } = this.#disk;
    this.#putStat(result, diskStat((follows ? fs.statSync : fs.lstatSync)(name(path), { bigint: true })));
  }

  /** @type {(fd: number, at: number, capacity: number, first: number, result: number) => void} */
  fd_readdir(fd, at, capacity, first, result) {
    const entries = this.#disk.fs.readdirSync(this.#disk.name(this.#file(fd).path), { withFileTypes: true });
    let used = 0;
    for (let i = first; i < entries.length && used < capacity; i++) {
      const name = new TextEncoder().encode(entries[i].name);
      const head = new Uint32Array([i + 1, 0, i + 1, 0, name.length, typeOf(entries[i])]); // the next entry, and a number
      const entry = [...new Uint8Array(head.buffer), ...name].slice(0, capacity - used);
      this.bytes(at + used, entry.length).set(entry);
      used += entry.length;
    }
    this.#put32(result, used);
  }

  /** @type {(...args: number[]) => void} */
  path_readlink(_root, at, length, buffer, capacity, result) {
    const target = this.#disk.fs.readlinkSync(this.#diskPath(at, length));
    this.#put32(result, new TextEncoder().encodeInto(target, this.bytes(buffer, capacity)).written);
  }

  /** @type {(fd: number) => void} */
  fd_sync = (fd) => this.#disk.fs.fsyncSync(this.#onDisk(fd));
  /** @type {(fd: number, size: number) => void} */
  fd_filestat_set_size = (fd, size) => this.#disk.fs.ftruncateSync(this.#onDisk(fd), size);
  /** @type {(...args: number[]) => void} */
  path_create_directory = (_, at, length) => this.#disk.fs.mkdirSync(this.#diskPath(at, length));
  /** @type {(...args: number[]) => void} */
  path_remove_directory = (_, at, length) => this.#disk.fs.rmdirSync(this.#diskPath(at, length));
  /** @type {(...args: number[]) => void} */
  path_unlink_file = (_, at, length) => this.#disk.fs.unlinkSync(this.#diskPath(at, length));
  /** @type {(...args: number[]) => void} */
  path_rename = (_from, from, fromLength, _to, to, toLength) =>
    this.#disk.fs.renameSync(this.#diskPath(from, fromLength), this.#diskPath(to, toLength));
}
