{ A referee for a 9x9 game that knows no rules of Go: TGkeEngine.Judge has them.
  It places the handicap, plays the moves that are legal, and counts the game.

  referee ENGINE.dll HANDICAP [MOVE ...] [dead STONE ...] }
program referee;

{$IFDEF FPC}{$MODE DELPHI}{$ENDIF}
{$APPTYPE CONSOLE}

uses
  SysUtils, gke, gkegame, gkeengine;

const
  Side = 9;

var
  Engine: TGkeEngine;
  Game: TGkeGame;
  Points: TGkeMap;

function ParsePoint(const Name: string): Integer;
var
  Column, Row: Integer;
begin
  Column := Pos(UpperCase(Copy(Name, 1, 1)), 'ABCDEFGHJ');
  Row := StrToIntDef(Copy(Name, 2, MaxInt), 0);
  if (Column = 0) or (Row < 1) or (Row > Side) then
    raise Exception.Create(Name + ' is no point of the board');
  Result := (Side - Row) * Side + Column - 1;
end;

procedure PlaceHandicap(Stones: Integer);
var
  I: Integer;
begin
  Game.Request.Handicap := Stones;
  if Stones > 0 then
    Game.Request.Komi := 0.5;
  Engine.Judge(Game, Points);
  for I := 0 to High(Points) do
    if Points[I] and GKE_POINT_HANDICAP <> 0 then
      Game.Setup(GKE_BLACK, I mod Side, I div Side);
  if Length(Game.Moves) <> Stones then
    raise Exception.Create('a fixed handicap is 0, or 2 to 9 stones');
end;

procedure Play(const Move: string);
var
  Color: Integer;
begin
  Color := Engine.Judge(Game, Points).ToMove;
  if Move = 'pass' then
    Game.Pass(Color)
  else if Points[ParsePoint(Move)] and GKE_POINT_LEGAL <> 0 then
    Game.Play(Color, ParsePoint(Move) mod Side, ParsePoint(Move) div Side)
  else
    WriteLn(Move, ' is illegal');
end;

{ x and o are dead stones, and b and w territory. }
function Sign(Point: Integer): string;
begin
  Result := Copy('.XO', Point and GKE_POINT_COLOR + 1, 1);
  if Point and GKE_POINT_DEAD <> 0 then
    Result := LowerCase(Result)
  else if Point and GKE_POINT_BLACKS <> 0 then
    Result := 'b'
  else if Point and GKE_POINT_WHITES <> 0 then
    Result := 'w';
end;

procedure PrintCount;
var
  Count: TGkeJudgement;
  I: Integer;
begin
  Count := Engine.Judge(Game, Points);
  for I := 0 to High(Points) do
  begin
    Write(Sign(Points[I]));
    if I mod Side = Side - 1 then
      WriteLn;
  end;
  WriteLn('Captured: ', Count.PrisonersByBlack, ' by Black, ', Count.PrisonersByWhite, ' by White');
  WriteLn('Black ', Count.BlackPoints, ', White ', Count.WhitePoints, ' and komi: ', GkeScoreText(Count.Score));
end;

var
  Arg: Integer;
  Marking: Boolean;
begin
  Engine := TGkeEngine.Create(WideString(ParamStr(1)));
  Game := TGkeGame.Create(Side, Side, 6.5);
  try
    PlaceHandicap(StrToInt(ParamStr(2)));
    Marking := False;
    for Arg := 3 to ParamCount do
      if ParamStr(Arg) = 'dead' then
        Marking := True
      else if Marking then
        Game.MarkDead(ParsePoint(ParamStr(Arg)) mod Side, ParsePoint(ParamStr(Arg)) div Side)
      else
        Play(ParamStr(Arg));
    PrintCount;
  finally
    Game.Free;
    Engine.Free;
  end;
end.
