{
  gkegame.pas: the game that a host asks about, the report that it gets back, and
  their usual spellings. For Delphi 7 or later and Free Pascal.

  MIT licence, (c) The gkekit authors.
}
unit gkegame;

{$IFDEF FPC}{$MODE DELPHI}{$ENDIF}

interface

uses
  SysUtils, gke;

type
  TGkeMoves = array of TGkeMove;
  TGkeMap = array of Integer; { the entry of a point is at Y * Width + X }
  TGkeFloatMap = array of Single;

  { A game from the empty board. It is only a list: the engine works out the
    captures, and refuses a move that is off the board or on a stone. }
  TGkeGame = class
  private
    FMoves: TGkeMoves;
    procedure Append(Kind, Color, X, Y: Integer);
  public
    { Board size, Komi, Handicap, rules, ToMove, prisoners and the clock. The
      engine fills in Kind, Seed, Threads and the limits of a job. }
    Request: TGkeRequest;
    constructor Create(Width, Height: Integer; Komi: Single);
    procedure Setup(Color, X, Y: Integer);
    procedure Play(Color, X, Y: Integer);
    procedure Pass(Color: Integer);
    { Keep an engine with GKE_FEATURE_RESTRICTION to some moves, or from them.
      X and Y of -1 stand for a pass. Undo takes these back too. }
    procedure Allow(Color, X, Y: Integer);
    procedure Avoid(Color, X, Y: Integer);
    { Names a dead stone, for TGkeEngine.Judge. Undo it before the next job. }
    procedure MarkDead(X, Y: Integer);
    { Appends a play or pass that an engine chose. }
    procedure Add(const Move: TGkeMove);
    { Takes back the last item, if there is one. }
    procedure Undo;
    { A move as players write it: 'D4', 'pass' or 'resign'; '' for none. }
    function MoveText(const Move: TGkeMove): string;
    property Moves: TGkeMoves read FMoves;
  end;

  TGkeBestMove = record
    Candidate: TGkeCandidate;
    Variation: TGkeMoves;
    Ownership: TGkeFloatMap; { if the request has GKE_FLAG_MOVE_OWNERSHIP }
  end;

  TGkeMark = record
    X, Y: Integer;
    Text: UTF8String;
  end;

  { All of one report. Head.Has says what is known; what is not is 0 or empty. }
  TGkeReport = record
    Head: TGkeResult;
    BestMoves: array of TGkeBestMove;
    Ownership: TGkeFloatMap;
    Policy: TGkeFloatMap; { the last entry is the pass }
    Status: TGkeMap;    { GKE_STONE_* }
    Territory: TGkeMap; { colours }
    Labels: array of TGkeMark;
    Text: UTF8String;
  end;

{ Whether the engine holds the game to be over. }
function GkeFinished(const Head: TGkeResult): Boolean;

{ A score as in SGF, whatever the locale: 'B+11.5', 'W+3' or '0'. }
function GkeScoreText(Score: Single): string;

implementation

constructor TGkeGame.Create(Width, Height: Integer; Komi: Single);
begin
  inherited Create;
  Request.Size := SizeOf(Request);
  Request.Width := Width;
  Request.Height := Height;
  Request.Komi := Komi;
end;

procedure TGkeGame.Append(Kind, Color, X, Y: Integer);
var
  Last: Integer;
begin
  Last := Length(FMoves);
  SetLength(FMoves, Last + 1);
  FMoves[Last].Kind := Kind;
  FMoves[Last].Color := Color;
  FMoves[Last].X := X;
  FMoves[Last].Y := Y;
end;

procedure TGkeGame.Setup(Color, X, Y: Integer);
begin
  Append(GKE_MOVE_SETUP, Color, X, Y);
end;

procedure TGkeGame.Play(Color, X, Y: Integer);
begin
  Append(GKE_MOVE_PLAY, Color, X, Y);
end;

procedure TGkeGame.Pass(Color: Integer);
begin
  Append(GKE_MOVE_PASS, Color, 0, 0);
end;

procedure TGkeGame.Allow(Color, X, Y: Integer);
begin
  Append(GKE_MOVE_ALLOW, Color, X, Y);
end;

procedure TGkeGame.Avoid(Color, X, Y: Integer);
begin
  Append(GKE_MOVE_AVOID, Color, X, Y);
end;

procedure TGkeGame.MarkDead(X, Y: Integer);
begin
  Append(GKE_MOVE_DEAD, GKE_EMPTY, X, Y);
end;

procedure TGkeGame.Add(const Move: TGkeMove);
begin
  Append(Move.Kind, Move.Color, Move.X, Move.Y);
end;

procedure TGkeGame.Undo;
begin
  if Length(FMoves) > 0 then
    SetLength(FMoves, Length(FMoves) - 1);
end;

function TGkeGame.MoveText(const Move: TGkeMove): string;
const
  Columns = 'ABCDEFGHJKLMNOPQRSTUVWXYZ';
begin
  case Move.Kind of
    GKE_MOVE_PLAY, GKE_MOVE_SETUP: Result := Copy(Columns, Move.X + 1, 1) + IntToStr(Request.Height - Move.Y);
    GKE_MOVE_PASS: Result := 'pass';
    GKE_MOVE_RESIGN: Result := 'resign';
  else
    Result := '';
  end;
end;

function GkeFinished(const Head: TGkeResult): Boolean;
const
  Needed = GKE_HAS_RANGE or GKE_HAS_BEST_MOVES;
begin
  Result := (Head.Has and Needed = Needed) and (Head.RangeLow = Head.RangeHigh) and (Head.MoveCount = 0);
end;

function GkeScoreText(Score: Single): string;
var
  Tenths: Int64;
begin
  Tenths := Round(Abs(Score) * 10);
  Result := IntToStr(Tenths div 10);
  if Tenths mod 10 <> 0 then
    Result := Result + '.' + IntToStr(Tenths mod 10);
  if Tenths = 0 then
    Exit;
  if Score > 0 then
    Result := 'B+' + Result
  else
    Result := 'W+' + Result;
end;

end.
