{
  gkeengine.pas: a gke engine as an object, for Windows programs in Delphi 7 or
  later and Free Pascal.

    Engine := TGkeEngine.Create('refengine.dll');
    Engine.TimeMs := 1000;
    Game.Add(Engine.BestMove(Game));

  A program with windows calls Start instead, and Poll from a timer. Use an
  object from one thread; only Stop may also come from another.

  MIT licence, (c) The gkekit authors.
}
unit gkeengine;

{$IFDEF FPC}{$MODE DELPHI}{$ENDIF}

interface

uses
  Windows, SysUtils, gke, gkegame;

type
  EGkeError = class(Exception)
  public
    { A GKE_E_* code, or 0 if the library did not load or a job failed. }
    Code: Integer;
    { Why a job failed: a GKE_FAILURE_*, or 0 if the engine does not say. }
    Failure: Integer;
  end;

  TGkeEngine = class
  private
    FModule: HMODULE;
    FApi: TGkeApi;
    FHandle: TGkeHandle;
    FJob: TGkeJob;
    FLent: array of THandle;
    FThreads: Integer;
    FTimeMs, FSeed: Cardinal;
    FSeeded: Boolean;
    FNodes: Int64;
    function Lookup(Name: PAnsiChar): Pointer;
    procedure CheckExplained(Code: Integer);
    function BeginJob(Kind: Integer; Game: TGkeGame; Flags: Cardinal): Integer;
    procedure Lend(Count: Integer; Pin: Boolean);
    procedure JoinThreads;
    function ReadBestMove(Serial: Cardinal; Index: Integer): TGkeBestMove;
    function ReadLabel(Serial: Cardinal; Index: Integer): TGkeMark;
    function ReadMap(Serial: Cardinal; Map: Integer): TGkeMap;
    function ReadFloatMap(Serial: Cardinal; Map: Integer): TGkeFloatMap;
    function ReadText(Serial: Cardinal): UTF8String;
    function GetOption(const Name: UTF8String): UTF8String;
    procedure SetOption(const Name, Value: UTF8String);
    procedure SetSeed(Value: Cardinal);
  public
    { Loads the library and opens an instance. Many objects may share a library. }
    constructor Create(const FileName: WideString);
    { Stops the job, if any, and waits for its threads. }
    destructor Destroy; override;

    function Info: TGkeInfo;
    function Supports(const Feature: UTF8String): Boolean;
    { Index runs from 0 to Info.OptionCount - 1. }
    function OptionInfo(Index: Integer): TGkeOption;
    property Options[const Name: UTF8String]: UTF8String read GetOption write SetOption;

    { These block until the job ends, and raise EGkeError if it fails. Kind is a
      GKE_JOB_*; GKE_JOB_PREPARE takes nil for Game. }
    function Run(Kind: Integer; Game: TGkeGame): TGkeReport;
    function BestMove(Game: TGkeGame): TGkeMove;
    { Analyses the game with one more move, and leaves Game as it was. }
    function WhatIf(Game: TGkeGame; const Move: TGkeMove): TGkeReport;

    { Applies the rules to the game at once, also during a job. Points gets a map
      of GKE_POINT_*. Raises EGkeError if the engine lacks GKE_FEATURE_JUDGE. }
    function Judge(Game: TGkeGame; out Points: TGkeMap): TGkeJudgement;

    { These return at once. Start copies the game, and the job runs on threads of
      its own. With UntilStopped, TimeMs and Nodes do not apply. }
    procedure Start(Kind: Integer; Game: TGkeGame; UntilStopped: Boolean = False);
    { Cheap enough for any timer. Call Report when Serial has changed. }
    function Poll: TGkeStatus;
    function Busy: Boolean;
    { The newest report, also in mid-job. Raises EGkeError if the job failed. }
    function Report: TGkeReport;
    procedure Stop;
    { Blocks until the job that Start began has ended, and returns Report. }
    function Wait: TGkeReport;

    { For the next job. With TimeMs and Nodes both 0, the engine decides. }
    property TimeMs: Cardinal read FTimeMs write FTimeMs;
    property Nodes: Int64 read FNodes write FNodes;
    { Until it is set, each job draws a new one, so that games differ. }
    property Seed: Cardinal read FSeed write SetSeed;
    { How many are offered: at first, one for each CPU that the process may use. }
    property Threads: Integer read FThreads write FThreads;

    { For calls that this class does not make. }
    property Api: TGkeApi read FApi;
    property Handle: TGkeHandle read FHandle;
  end;

{ The text of an array in TGkeInfo or TGkeOption. }
function GkeText(Chars: PAnsiChar): UTF8String;

implementation

{$IF not Declared(DWORD_PTR)}
type
  DWORD_PTR = DWORD;
{$IFEND}

var
  { A library written in Go needs one of the first 64 TLS slots, which a large
    program uses up. These are taken at start-up, and given back as libraries load. }
  SpareSlots: array[0..15] of DWORD;
  SpareCount: Integer;

function GkeText(Chars: PAnsiChar): UTF8String;
begin
  SetString(Result, Chars, StrLen(Chars));
end;

procedure RaiseError(Code: Integer; const Text: string; Failure: Integer = 0);
var
  Error: EGkeError;
begin
  Error := EGkeError.Create(Text);
  Error.Code := Code;
  Error.Failure := Failure;
  raise Error;
end;

function Check(Code: Integer): Integer;
begin
  if Code < 0 then
    RaiseError(Code, GkeCodeText(Code));
  Result := Code;
end;

procedure Clear(out Struct; Size: Cardinal);
begin
  ZeroMemory(@Struct, Size);
  PCardinal(@Struct)^ := Size;
end;

function AllowedCpus: DWORD_PTR;
var
  Machine: DWORD_PTR;
begin
  if not GetProcessAffinityMask(GetCurrentProcess, Result, Machine) then
    Result := 0;
end;

function CountCpus: Integer;
var
  Cpus: DWORD_PTR;
begin
  Result := 0;
  Cpus := AllowedCpus;
  while Cpus <> 0 do
  begin
    Inc(Result);
    Cpus := Cpus and (Cpus - 1);
  end;
end;

function FullPath(const FileName: WideString): WideString;
var
  LastPart: PWideChar;
begin
  SetLength(Result, 32768);
  SetLength(Result, GetFullPathNameW(PWideChar(FileName), Length(Result), PWideChar(Result), LastPart));
end;

procedure FreeSpareSlot;
var
  Spare: Integer;
begin
  Spare := InterlockedDecrement(SpareCount);
  if Spare >= 0 then
    TlsFree(SpareSlots[Spare]);
end;

function LoadEngine(const Path: WideString): HMODULE;
var
  Error: DWORD;
  Why: string;
begin
  if GetFileAttributesW(PWideChar(Path)) = DWORD(-1) then
    RaiseError(0, string(Path) + ': no such file');
  if GetModuleHandleW(PWideChar(Path)) = 0 then
  begin
    FreeSpareSlot;
    FreeSpareSlot; { its C run-time library may take one first }
  end;
  { The flag finds the engine's own DLLs beside it. }
  Result := LoadLibraryExW(PWideChar(Path), 0, LOAD_WITH_ALTERED_SEARCH_PATH);
  if Result <> 0 then
    Exit;
  Error := GetLastError;
  case Error of
    ERROR_BAD_EXE_FORMAT: Why := Format('not a %d-bit Windows library', [SizeOf(Pointer) * 8]);
    ERROR_MOD_NOT_FOUND: Why := 'it needs a DLL that is missing';
  else
    Why := SysErrorMessage(Error);
  end;
  RaiseError(0, string(Path) + ': ' + Why);
end;

{ It touches nothing of the run-time library, so CreateThread will do. }
function LentThread(Engine: TGkeEngine): DWORD; stdcall;
begin
  Engine.FApi.Work(Engine.FHandle, Engine.FJob);
  Result := 0;
end;

constructor TGkeEngine.Create(const FileName: WideString);
var
  Missing: string;
begin
  inherited Create;
  FModule := LoadEngine(FullPath(FileName));
  Missing := GkeBind(FApi, Lookup);
  if Missing <> '' then
    RaiseError(0, string(FileName) + ': not a gke engine, since it lacks ' + Missing);
  CheckExplained(FApi.Open(@FHandle));
  FThreads := CountCpus;
end;

destructor TGkeEngine.Destroy;
begin
  if FHandle <> 0 then
    FApi.Close(FHandle);
  JoinThreads;
  if FModule <> 0 then
    FreeLibrary(FModule);
  inherited Destroy;
end;

function TGkeEngine.Lookup(Name: PAnsiChar): Pointer;
begin
  Result := GetProcAddress(FModule, Name);
end;

{ Check, for the calls of which gke_error tells more. }
procedure TGkeEngine.CheckExplained(Code: Integer);
var
  Buffer: array[0..GKE_MAX_TEXT] of AnsiChar;
begin
  if (Code < 0) and (FApi.Error(FHandle, Buffer, SizeOf(Buffer)) > 0) then
    RaiseError(Code, string(UTF8Decode(GkeText(Buffer))));
  Check(Code);
end;

function TGkeEngine.Info: TGkeInfo;
begin
  Clear(Result, SizeOf(Result));
  Check(FApi.Describe(FHandle, @Result));
end;

function TGkeEngine.Supports(const Feature: UTF8String): Boolean;
begin
  Result := Check(FApi.Supports(FHandle, PAnsiChar(Feature))) > 0;
end;

function TGkeEngine.OptionInfo(Index: Integer): TGkeOption;
begin
  Clear(Result, SizeOf(Result));
  Check(FApi.Option(FHandle, Index, @Result));
end;

function TGkeEngine.GetOption(const Name: UTF8String): UTF8String;
var
  Buffer: array[0..GKE_MAX_TEXT] of AnsiChar;
begin
  Check(FApi.GetOption(FHandle, PAnsiChar(Name), Buffer, SizeOf(Buffer)));
  Result := GkeText(Buffer);
end;

procedure TGkeEngine.SetOption(const Name, Value: UTF8String);
begin
  CheckExplained(FApi.SetOption(FHandle, PAnsiChar(Name), PAnsiChar(Value)));
end;

procedure TGkeEngine.SetSeed(Value: Cardinal);
begin
  FSeed := Value;
  FSeeded := True;
end;

{ Random would need Randomize, which is the program's to call. }
function NewSeed: Cardinal;
var
  Guid: TGUID;
begin
  CreateGUID(Guid);
  Result := Guid.D1;
end;

function TGkeEngine.Judge(Game: TGkeGame; out Points: TGkeMap): TGkeJudgement;
begin
  if not Assigned(FApi.Judge) then
    Check(GKE_E_UNSUPPORTED);
  Clear(Result, SizeOf(Result));
  SetLength(Points, GKE_MAX_BOARD * GKE_MAX_BOARD);
  SetLength(Points, Check(FApi.Judge(@Game.Request, Pointer(Game.Moves), Length(Game.Moves), @Result,
    Pointer(Points), Length(Points))));
end;

{ Returns how many threads the job wants. }
function TGkeEngine.BeginJob(Kind: Integer; Game: TGkeGame; Flags: Cardinal): Integer;
var
  Request: TGkeRequest;
  Items: TGkeMoves;
  Job: TGkeJob;
begin
  Clear(Request, SizeOf(Request));
  Items := nil;
  if Game <> nil then
  begin
    Request := Game.Request;
    Items := Game.Moves;
  end;
  if (Request.HandicapBonus <> GKE_BONUS_N) and not Supports(GKE_FEATURE_HANDICAP_BONUS) then
  begin
    { The engine gives White all N points, so komi makes up for that. }
    if (Request.Scoring = GKE_SCORING_AREA) and (Request.Handicap >= 2) then
      if Request.HandicapBonus = GKE_BONUS_NONE then
        Request.Komi := Request.Komi - Request.Handicap
      else
        Request.Komi := Request.Komi - 1;
    Request.HandicapBonus := GKE_BONUS_N;
  end;
  Request.Kind := Kind;
  Request.Flags := Request.Flags or Flags;
  if not FSeeded then
    FSeed := NewSeed;
  Request.Seed := FSeed;
  Request.Threads := FThreads;
  if Flags and GKE_FLAG_UNTIL_STOPPED = 0 then
  begin
    Request.TimeMs := FTimeMs;
    Request.NodesLo := Int64Rec(FNodes).Lo;
    Request.NodesHi := Int64Rec(FNodes).Hi;
  end;
  Result := FApi.Start(FHandle, @Request, Pointer(Items), Length(Items), @Job);
  CheckExplained(Result);
  JoinThreads; { of the last job, which has ended: they read FJob }
  FJob := Job;
end;

{ Only a job that takes every CPU is pinned. For a smaller one Windows knows
  better which CPUs are free. A job also finishes with fewer threads than it
  wants, so one that cannot be made is no error. }
procedure TGkeEngine.Lend(Count: Integer; Pin: Boolean);
var
  Cpus, Rest: DWORD_PTR;
  Thread: THandle;
  Id: DWORD;
begin
  Cpus := AllowedCpus;
  while Length(FLent) < Count do
  begin
    Thread := CreateThread(nil, 0, @LentThread, Self, CREATE_SUSPENDED, Id);
    if Thread = 0 then
      Exit;
    if Pin and (Cpus <> 0) then
    begin
      Rest := Cpus and (Cpus - 1);
      SetThreadAffinityMask(Thread, Cpus xor Rest);
      Cpus := Rest;
    end;
    ResumeThread(Thread);
    SetLength(FLent, Length(FLent) + 1);
    FLent[High(FLent)] := Thread;
  end;
end;

procedure TGkeEngine.JoinThreads;
var
  I: Integer;
begin
  for I := 0 to High(FLent) do
  begin
    WaitForSingleObject(FLent[I], INFINITE);
    CloseHandle(FLent[I]);
  end;
  FLent := nil;
end;

function TGkeEngine.Run(Kind: Integer; Game: TGkeGame): TGkeReport;
var
  Wanted: Integer;
begin
  Wanted := BeginJob(Kind, Game, 0);
  Lend(Wanted - 1, Wanted = CountCpus);
  Check(FApi.Work(FHandle, FJob));
  Result := Wait;
end;

function TGkeEngine.BestMove(Game: TGkeGame): TGkeMove;
begin
  Result := Run(GKE_JOB_MOVE, Game).Head.Move;
end;

function TGkeEngine.WhatIf(Game: TGkeGame; const Move: TGkeMove): TGkeReport;
var
  ToMove: Integer;
begin
  ToMove := Game.Request.ToMove;
  Game.Add(Move);
  Game.Request.ToMove := GKE_EMPTY;
  try
    Result := Run(GKE_JOB_ANALYZE, Game);
  finally
    Game.Request.ToMove := ToMove;
    Game.Undo;
  end;
end;

procedure TGkeEngine.Start(Kind: Integer; Game: TGkeGame; UntilStopped: Boolean);
const
  Flags: array[Boolean] of Cardinal = (0, GKE_FLAG_UNTIL_STOPPED);
var
  Wanted: Integer;
begin
  Wanted := BeginJob(Kind, Game, Flags[UntilStopped]);
  Lend(Wanted, Wanted = CountCpus);
  if Length(FLent) = 0 then
  begin
    Stop;
    RaiseError(0, 'cannot create a thread for the engine');
  end;
end;

function TGkeEngine.Poll: TGkeStatus;
begin
  Clear(Result, SizeOf(Result));
  if FJob <> 0 then
    Check(FApi.Poll(FHandle, FJob, @Result));
end;

function TGkeEngine.Busy: Boolean;
begin
  Result := Poll.State in [GKE_STATE_WAITING, GKE_STATE_RUNNING];
end;

procedure TGkeEngine.Stop;
begin
  FApi.Stop(FHandle, FJob); { its only error says that there is no such job }
end;

function TGkeEngine.Wait: TGkeReport;
begin
  JoinThreads;
  Result := Report;
end;

function TGkeEngine.Report: TGkeReport;
var
  Fresh: TGkeReport; { Result may share its arrays with a report that is kept }
  Serial: Cardinal;
  I: Integer;
begin
  Clear(Fresh.Head, SizeOf(Fresh.Head));
  Check(FApi.Result(FHandle, FJob, @Fresh.Head));
  Serial := Fresh.Head.Serial;
  Fresh.Text := ReadText(Serial);
  if Fresh.Head.State = GKE_STATE_FAILED then
    RaiseError(0, Trim(string(UTF8Decode(Fresh.Text))), Fresh.Head.Failure);
  SetLength(Fresh.BestMoves, Fresh.Head.MoveCount);
  for I := 0 to High(Fresh.BestMoves) do
    Fresh.BestMoves[I] := ReadBestMove(Serial, I);
  SetLength(Fresh.Labels, Fresh.Head.LabelCount);
  for I := 0 to High(Fresh.Labels) do
    Fresh.Labels[I] := ReadLabel(Serial, I);
  Fresh.Ownership := ReadFloatMap(Serial, GKE_MAP_OWNERSHIP);
  if Fresh.Head.Has and GKE_HAS_POLICY <> 0 then
    Fresh.Policy := ReadFloatMap(Serial, GKE_MAP_POLICY);
  Fresh.Status := ReadMap(Serial, GKE_MAP_STATUS);
  Fresh.Territory := ReadMap(Serial, GKE_MAP_TERRITORY);
  Result := Fresh;
end;

function TGkeEngine.ReadBestMove(Serial: Cardinal; Index: Integer): TGkeBestMove;
begin
  Clear(Result.Candidate, SizeOf(Result.Candidate));
  Result.Variation := nil;
  SetLength(Result.Variation, Check(FApi.ResultMove(FHandle, Serial, Index, @Result.Candidate, nil, 0)));
  Check(FApi.ResultMove(FHandle, Serial, Index, @Result.Candidate, Pointer(Result.Variation), Length(Result.Variation)));
  Result.Ownership := nil;
  if Result.Candidate.Has and GKE_HAS_OWNERSHIP <> 0 then
    Result.Ownership := ReadFloatMap(Serial, GKE_MAP_MOVE_OWNERSHIP + Index);
end;

function TGkeEngine.ReadLabel(Serial: Cardinal; Index: Integer): TGkeMark;
var
  Mark: TGkeLabel;
begin
  Clear(Mark, SizeOf(Mark));
  Check(FApi.ResultLabel(FHandle, Serial, Index, @Mark));
  Result.X := Mark.X;
  Result.Y := Mark.Y;
  Result.Text := GkeText(Mark.Text);
end;

function TGkeEngine.ReadMap(Serial: Cardinal; Map: Integer): TGkeMap;
begin
  Result := nil;
  SetLength(Result, Check(FApi.ResultMap(FHandle, Serial, Map, nil, 0)));
  Check(FApi.ResultMap(FHandle, Serial, Map, Pointer(Result), Length(Result)));
end;

function TGkeEngine.ReadFloatMap(Serial: Cardinal; Map: Integer): TGkeFloatMap;
begin
  Result := nil;
  SetLength(Result, Check(FApi.ResultMap(FHandle, Serial, Map, nil, 0)));
  Check(FApi.ResultMap(FHandle, Serial, Map, Pointer(Result), Length(Result)));
end;

function TGkeEngine.ReadText(Serial: Cardinal): UTF8String;
begin
  Result := '';
  SetLength(Result, Check(FApi.ResultText(FHandle, Serial, nil, 0)));
  if Result <> '' then { a string has room for a NUL after its end }
    Check(FApi.ResultText(FHandle, Serial, PAnsiChar(Result), Length(Result) + 1));
end;

initialization
  while SpareCount < Length(SpareSlots) do
  begin
    SpareSlots[SpareCount] := TlsAlloc;
    Inc(SpareCount);
  end;

finalization
  while SpareCount > 0 do
    FreeSpareSlot;

end.
