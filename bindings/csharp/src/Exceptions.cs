using System;

namespace Gkekit
{
    /// <summary>Anything that goes wrong with an engine.</summary>
    public class EngineException : Exception
    {
        internal EngineException(string message) : base(message.Trim()) { }

        internal static EngineException Of(string message, string failure) => failure switch
        {
            "refused" => new RefusedException(message),
            "crash" or "hang" => new CrashedException(message, failure),
            _ => new JobFailedException(message, failure),
        };
    }

    /// <summary>The engine cannot be found or loaded.</summary>
    public sealed class LoadException : EngineException
    {
        internal LoadException(string message) : base(message) { }
    }

    /// <summary>The engine does not take an option, a board or a request. It stays usable.</summary>
    public sealed class RefusedException : EngineException
    {
        internal RefusedException(string message) : base(message) { }
    }

    /// <summary>The rules forbid a move.</summary>
    public sealed class IllegalMoveException : ArgumentException
    {
        internal IllegalMoveException(string move, string reason)
            : base($"{move} is " + reason switch { "occupied" => "on a stone", "ko" => "forbidden by the ko rule", _ => reason }) => (Move, Reason) = (move, reason);

        /// <summary>Its vertex.</summary>
        public string Move { get; }
        /// <summary>"occupied", "ko" or "suicide".</summary>
        public string Reason { get; }
    }

    /// <summary>A job failed. The engine stays usable.</summary>
    public class JobFailedException : EngineException
    {
        internal JobFailedException(string message, string failure) : base(message) => Failure = failure;

        /// <summary>"other", "start", "bug", "move", "memory", "crash" or "hang".</summary>
        public string Failure { get; }
    }

    /// <summary>The engine's process crashed or hung. The next job starts a new one.</summary>
    public sealed class CrashedException : JobFailedException
    {
        internal CrashedException(string message, string failure) : base(message, failure) { }
    }
}
