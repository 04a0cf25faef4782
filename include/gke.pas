{
  gke.pas: gke.h for Delphi 7 or later and Free Pascal. The header is the
  specification; this unit has its constants, records and functions, and nothing
  that runs on a particular system. Most hosts want TGkeEngine, in gkeengine.pas.

  MIT licence, (c) The gkekit authors. The names and layouts are gkekit's own:
  GoKnot 2.0 has not loaded a library that uses them.
}
unit gke;

{$IFDEF FPC}{$MODE DELPHI}{$ENDIF}

interface

const
  GKE_VERSION = 3;

  { Limits }
  GKE_MIN_BOARD = 2;
  GKE_MAX_BOARD = 25;
  GKE_MAX_ITEMS = 65536;
  GKE_MAX_HANDLES = 256;
  GKE_MAX_THREADS = 256;
  GKE_MAX_TEXT = 4096;
  GKE_MAX_STRUCT = 65536;
  GKE_MAX_LIST = 4096;
  GKE_MAX_REPORT_TEXT = 1048576;

  { Return codes }
  GKE_OK = 0;
  GKE_E_ARGUMENT = -1;
  GKE_E_HANDLE = -2;
  GKE_E_JOB = -3;
  GKE_E_SIZE = -4;
  GKE_E_UNSUPPORTED = -5;
  GKE_E_BUSY = -6;
  GKE_E_POSITION = -7;
  GKE_E_OPTION = -8;
  GKE_E_VALUE = -9;
  GKE_E_INDEX = -10;
  GKE_E_STALE = -11;
  GKE_E_LIMIT = -12;
  GKE_E_SHUTDOWN = -13;
  GKE_E_INTERNAL = -14;

  { Features }
  GKE_FEATURE_BEST_MOVES = 'best_moves';
  GKE_FEATURE_VARIATIONS = 'variations';
  GKE_FEATURE_SCORE = 'score';
  GKE_FEATURE_RANGE = 'range';
  GKE_FEATURE_WIN_RATE = 'win_rate';
  GKE_FEATURE_OWNERSHIP = 'ownership';
  GKE_FEATURE_DEAD_STONES = 'dead_stones';
  GKE_FEATURE_LABELS = 'labels';
  GKE_FEATURE_EXPLANATION = 'explanation';
  GKE_FEATURE_PRIOR = 'prior';
  GKE_FEATURE_LCB = 'lcb';
  GKE_FEATURE_SCORE_STDEV = 'score_stdev';
  GKE_FEATURE_POLICY = 'policy';
  GKE_FEATURE_ROOT_VISITS = 'root_visits';
  GKE_FEATURE_STOP = 'stop';
  GKE_FEATURE_PROGRESS = 'progress';
  GKE_FEATURE_NODES = 'nodes';
  GKE_FEATURE_CLOCK = 'clock';
  GKE_FEATURE_SEED = 'seed';
  GKE_FEATURE_SUPERKO = 'superko';
  GKE_FEATURE_RECTANGULAR = 'rectangular';
  GKE_FEATURE_HANDICAP_BONUS = 'handicap_bonus';
  GKE_FEATURE_CAPTURE_DEAD = 'capture_dead';
  GKE_FEATURE_RESTRICTION = 'restriction';
  GKE_FEATURE_MOVE_OWNERSHIP = 'move_ownership';
  GKE_FEATURE_FAILURE_CODE = 'failure_code';
  GKE_FEATURE_JUDGE = 'judge';

  { Colours }
  GKE_EMPTY = 0;
  GKE_BLACK = 1;
  GKE_WHITE = 2;

  { TGkeMove.Kind }
  GKE_MOVE_NONE = 0;
  GKE_MOVE_PLAY = 1;
  GKE_MOVE_PASS = 2;
  GKE_MOVE_RESIGN = 3;
  GKE_MOVE_SETUP = 4;
  GKE_MOVE_ALLOW = 5;
  GKE_MOVE_AVOID = 6;
  GKE_MOVE_DEAD = 7;

  { TGkeOption.OptionType }
  GKE_OPTION_BOOL = 1;
  GKE_OPTION_INT = 2;
  GKE_OPTION_FLOAT = 3;
  GKE_OPTION_CHOICE = 4;
  GKE_OPTION_TEXT = 5;
  GKE_OPTION_PATH = 6;

  { TGkeRequest.Kind }
  GKE_JOB_PREPARE = 1;
  GKE_JOB_MOVE = 2;
  GKE_JOB_ANALYZE = 3;
  GKE_JOB_SCORE = 4;

  { TGkeRequest.Scoring }
  GKE_SCORING_TERRITORY = 0;
  GKE_SCORING_AREA = 1;

  { TGkeRequest.HandicapBonus }
  GKE_BONUS_N = 0;
  GKE_BONUS_N_MINUS_ONE = 1;
  GKE_BONUS_NONE = 2;

  { TGkeRequest.Ko }
  GKE_KO_SIMPLE = 0;
  GKE_KO_POSITIONAL = 1;
  GKE_KO_SITUATIONAL = 2;

  { TGkeRequest.Flags }
  GKE_FLAG_SUICIDE = 1;
  GKE_FLAG_CLOCK = 2;
  GKE_FLAG_UNTIL_STOPPED = 4;
  GKE_FLAG_CAPTURE_DEAD = 8;
  GKE_FLAG_MOVE_OWNERSHIP = 16;

  { A job's state }
  GKE_STATE_WAITING = 1;
  GKE_STATE_RUNNING = 2;
  GKE_STATE_DONE = 3;
  GKE_STATE_STOPPED = 4;
  GKE_STATE_FAILED = 5;

  { TGkeResult.Failure }
  GKE_FAILURE_OTHER = 1;
  GKE_FAILURE_START = 2;
  GKE_FAILURE_BUG = 3;
  GKE_FAILURE_MOVE = 4;
  GKE_FAILURE_MEMORY = 5;
  GKE_FAILURE_CRASH = 6;
  GKE_FAILURE_HANG = 7;

  { What a report knows }
  GKE_HAS_SCORE = 1;
  GKE_HAS_RANGE = 2;
  GKE_HAS_WIN_RATE = 4;
  GKE_HAS_BEST_MOVES = 8;
  GKE_HAS_OWNERSHIP = 16;
  GKE_HAS_STATUS = 32;
  GKE_HAS_VALUE = 64;
  GKE_HAS_PRIOR = 128;
  GKE_HAS_LCB = 256;
  GKE_HAS_SCORE_STDEV = 512;
  GKE_HAS_POLICY = 1024;

  { Maps }
  GKE_MAP_OWNERSHIP = 1;
  GKE_MAP_STATUS = 2;
  GKE_MAP_TERRITORY = 3;
  GKE_MAP_POLICY = 4;
  GKE_MAP_MOVE_OWNERSHIP = 65536;

  { Entries of the status map }
  GKE_STONE_NONE = 0;
  GKE_STONE_ALIVE = 1;
  GKE_STONE_DEAD = 2;
  GKE_STONE_SEKI = 3;

  { What Judge says of a point }
  GKE_POINT_COLOR = 3;
  GKE_POINT_LEGAL = 4;
  GKE_POINT_HANDICAP = 8;
  GKE_POINT_DEAD = 16;
  GKE_POINT_SEKI = 32;
  GKE_POINT_BLACKS = 64;
  GKE_POINT_WHITES = 128;

type
  PGkeHandle = ^TGkeHandle;
  TGkeHandle = Cardinal;
  PGkeJob = ^TGkeJob;
  TGkeJob = Cardinal;

  { Zero a record and set its Size to SizeOf before you pass it. Text is UTF-8. }

  PGkeMove = ^TGkeMove;
  TGkeMove = packed record
    Kind: Integer;
    Color: Integer;
    X: Integer;
    Y: Integer;
  end;

  PGkeInfo = ^TGkeInfo;
  TGkeInfo = packed record
    Size: Cardinal;
    MinBoard: Integer;
    MaxBoard: Integer;
    MaxThreads: Integer;
    OptionCount: Integer;
    Name: array[0..63] of AnsiChar;
    Version: array[0..63] of AnsiChar;
    Author: array[0..127] of AnsiChar;
  end;

  PGkeOption = ^TGkeOption;
  TGkeOption = packed record
    Size: Cardinal;
    OptionType: Integer;
    Name: array[0..63] of AnsiChar;
    DefaultValue: array[0..255] of AnsiChar;
    Min: array[0..31] of AnsiChar;
    Max: array[0..31] of AnsiChar;
    Choices: array[0..1023] of AnsiChar;
    Help: array[0..511] of AnsiChar;
  end;

  PGkeRequest = ^TGkeRequest;
  TGkeRequest = packed record
    Size: Cardinal;
    Kind: Integer;
    Width: Integer;
    Height: Integer;
    ToMove: Integer;
    Komi: Single;
    Handicap: Integer;
    Scoring: Integer;
    Ko: Integer;
    Flags: Cardinal;
    PrisonersByBlack: Integer;
    PrisonersByWhite: Integer;
    Seed: Cardinal;
    Threads: Integer;
    TimeMs: Cardinal;
    NodesLo: Cardinal;
    NodesHi: Cardinal;
    ClockMainMs: Cardinal;
    ClockIncrementMs: Cardinal;
    ClockPeriodMs: Cardinal;
    ClockPeriods: Integer;
    ClockStones: Integer;
    HandicapBonus: Integer;
    RestrictionDepth: Integer;
  end;

  PGkeStatus = ^TGkeStatus;
  TGkeStatus = packed record
    Size: Cardinal;
    State: Integer;
    Serial: Cardinal;
    Has: Cardinal;
    Move: TGkeMove;
    Score: Single;
    NodesLo: Cardinal;
    NodesHi: Cardinal;
  end;

  PGkeResult = ^TGkeResult;
  TGkeResult = packed record
    Size: Cardinal;
    State: Integer;
    Serial: Cardinal;
    Has: Cardinal;
    Move: TGkeMove;
    Score: Single;
    RangeLow: Single;
    RangeHigh: Single;
    WinRate: Single;
    NodesLo: Cardinal;
    NodesHi: Cardinal;
    MoveCount: Integer;
    LabelCount: Integer;
    ScoreStdev: Single;
    Failure: Integer;
    RootVisitsLo: Cardinal;
    RootVisitsHi: Cardinal;
  end;

  PGkeCandidate = ^TGkeCandidate;
  TGkeCandidate = packed record
    Size: Cardinal;
    Has: Cardinal;
    Move: TGkeMove;
    VisitsLo: Cardinal;
    VisitsHi: Cardinal;
    WinRate: Single;
    Score: Single;
    Value: Single;
    Prior: Single;
    Lcb: Single;
    ScoreStdev: Single;
  end;

  PGkeLabel = ^TGkeLabel;
  TGkeLabel = packed record
    Size: Cardinal;
    X: Integer;
    Y: Integer;
    Text: array[0..15] of AnsiChar;
  end;

  PGkeJudgement = ^TGkeJudgement;
  TGkeJudgement = packed record
    Size: Cardinal;
    ToMove: Integer;
    PrisonersByBlack: Integer;
    PrisonersByWhite: Integer;
    Score: Single;
    BlackPoints: Integer;
    WhitePoints: Integer;
  end;

  { A library's exports: SetOption is gke_set_option, and so on. Each returns 0 or
    more for success, or a GKE_E_* code. Compilers for 64 bits ignore stdcall. }
  TGkeApi = record
    Version: function: Integer; stdcall;
    Describe: function(Handle: TGkeHandle; Info: PGkeInfo): Integer; stdcall;
    Supports: function(Handle: TGkeHandle; Feature: PAnsiChar): Integer; stdcall;
    Option: function(Handle: TGkeHandle; Index: Integer; Option: PGkeOption): Integer; stdcall;
    Open: function(Handle: PGkeHandle): Integer; stdcall;
    Close: function(Handle: TGkeHandle): Integer; stdcall;
    SetOption: function(Handle: TGkeHandle; Name, Value: PAnsiChar): Integer; stdcall;
    GetOption: function(Handle: TGkeHandle; Name, Buffer: PAnsiChar; Capacity: Integer): Integer; stdcall;
    Start: function(Handle: TGkeHandle; Request: PGkeRequest; Items: PGkeMove; Count: Integer;
      Job: PGkeJob): Integer; stdcall;
    Work: function(Handle: TGkeHandle; Job: TGkeJob): Integer; stdcall;
    Stop: function(Handle: TGkeHandle; Job: TGkeJob): Integer; stdcall;
    Poll: function(Handle: TGkeHandle; Job: TGkeJob; Status: PGkeStatus): Integer; stdcall;
    Result: function(Handle: TGkeHandle; Job: TGkeJob; Head: PGkeResult): Integer; stdcall;
    ResultMove: function(Handle: TGkeHandle; Serial: Cardinal; Index: Integer; Candidate: PGkeCandidate;
      Variation: PGkeMove; Capacity: Integer): Integer; stdcall;
    ResultMap: function(Handle: TGkeHandle; Serial: Cardinal; Map: Integer; Entries: Pointer;
      Capacity: Integer): Integer; stdcall;
    ResultLabel: function(Handle: TGkeHandle; Serial: Cardinal; Index: Integer; Mark: PGkeLabel): Integer; stdcall;
    ResultText: function(Handle: TGkeHandle; Serial: Cardinal; Buffer: PAnsiChar; Capacity: Integer): Integer; stdcall;
    Error: function(Handle: TGkeHandle; Buffer: PAnsiChar; Capacity: Integer): Integer; stdcall;
    { nil if the library lacks it }
    Judge: function(Request: PGkeRequest; Items: PGkeMove; Count: Integer; Judgement: PGkeJudgement;
      Points: PInteger; Capacity: Integer): Integer; stdcall;
  end;

  { Returns the address of an export, or nil, as GetProcAddress does. }
  TGkeLookup = function(Name: PAnsiChar): Pointer of object;

{ Fills in Api. Returns the name of a required export that is missing, or ''. }
function GkeBind(out Api: TGkeApi; Lookup: TGkeLookup): string;

{ The message of a return code. }
function GkeCodeText(Code: Integer): string;

implementation

function GkeBind(out Api: TGkeApi; Lookup: TGkeLookup): string;
var
  Missing: string;

  procedure Bind(out Field; Name: PAnsiChar);
  begin
    Pointer(Field) := Lookup(Name);
    if (Pointer(Field) = nil) and (Missing = '') then
      Missing := string(AnsiString(Name));
  end;

begin
  Missing := '';
  Bind(Api.Version, 'gke_version');
  Bind(Api.Describe, 'gke_describe');
  Bind(Api.Supports, 'gke_supports');
  Bind(Api.Option, 'gke_option');
  Bind(Api.Open, 'gke_open');
  Bind(Api.Close, 'gke_close');
  Bind(Api.SetOption, 'gke_set_option');
  Bind(Api.GetOption, 'gke_get_option');
  Bind(Api.Start, 'gke_start');
  Bind(Api.Work, 'gke_work');
  Bind(Api.Stop, 'gke_stop');
  Bind(Api.Poll, 'gke_poll');
  Bind(Api.Result, 'gke_result');
  Bind(Api.ResultMove, 'gke_result_move');
  Bind(Api.ResultMap, 'gke_result_map');
  Bind(Api.ResultLabel, 'gke_result_label');
  Bind(Api.ResultText, 'gke_result_text');
  Bind(Api.Error, 'gke_error');
  Result := Missing;
  Bind(Api.Judge, 'gke_judge');
end;

function GkeCodeText(Code: Integer): string;
begin
  case Code of
    GKE_E_ARGUMENT: Result := 'an argument is null, out of range or not UTF-8';
    GKE_E_HANDLE: Result := 'the handle is not open';
    GKE_E_JOB: Result := 'the job is not this handle''s latest';
    GKE_E_SIZE: Result := 'a struct''s size field is not valid';
    GKE_E_UNSUPPORTED: Result := 'the engine does not support this';
    GKE_E_BUSY: Result := 'the last job has not ended';
    GKE_E_POSITION: Result := 'the position is impossible';
    GKE_E_OPTION: Result := 'there is no such option';
    GKE_E_VALUE: Result := 'the option does not take this value';
    GKE_E_INDEX: Result := 'the index is outside the list';
    GKE_E_STALE: Result := 'the serial is not that of the latched report';
    GKE_E_LIMIT: Result := 'a limit of the interface was passed';
    GKE_E_SHUTDOWN: Result := 'the process is exiting';
    GKE_E_INTERNAL: Result := 'the library is faulty';
    0..MaxInt: Result := 'success';
  else
    Result := 'unknown error';
  end;
end;

end.
