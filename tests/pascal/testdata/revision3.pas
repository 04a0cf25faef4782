{ Prints what TGkeEngine learns through the parts of revision 3. }
program revision3;

{$MODE DELPHI}

uses
  SysUtils, gke, gkegame, gkeengine;

var
  Engine: TGkeEngine;
  Game: TGkeGame;

procedure Judge;
var
  Points: TGkeMap;
  J: TGkeJudgement;
begin
  Game.MarkDead(8, 0);
  try
    J := Engine.Judge(Game, Points);
    WriteLn('judge: ', J.ToMove, ' ', J.PrisonersByBlack, ' ', J.Score:0:1, ' ', Length(Points), ' ',
      Points[73] and GKE_POINT_COLOR, ' ', Points[24] and GKE_POINT_HANDICAP, ' ', Points[8] and not GKE_POINT_COLOR);
  except
    on E: EGkeError do WriteLn('judge: ', E.Message);
  end;
  Game.Undo;
end;

procedure Root;
var
  R: TGkeReport;
begin
  if Engine.Supports(GKE_FEATURE_MOVE_OWNERSHIP) then
    Game.Request.Flags := GKE_FLAG_MOVE_OWNERSHIP;
  R := Engine.Run(GKE_JOB_ANALYZE, Game);
  Write('root: ', Length(R.Policy));
  if R.Policy <> nil then
    Write(' ', R.Policy[72]:0:0, ' ', Length(R.BestMoves[0].Ownership), ' ', R.Head.RootVisitsLo >= R.BestMoves[0].Candidate.VisitsLo);
  WriteLn;
end;

function Varies: Boolean;
var
  First: Single;
  I: Integer;
begin
  Result := False;
  First := Engine.Run(GKE_JOB_ANALYZE, Game).Head.Score;
  for I := 1 to 12 do
    Result := Result or (Engine.Run(GKE_JOB_ANALYZE, Game).Head.Score <> First);
end;

begin
  Engine := TGkeEngine.Create(ParamStr(1));
  Engine.Nodes := 40;
  Engine.Threads := 1;
  Game := TGkeGame.Create(9, 9, 0.5);
  Game.Request.Handicap := 2;
  Game.Play(GKE_WHITE, 0, 8);
  Game.Play(GKE_BLACK, 0, 7);
  Game.Play(GKE_WHITE, 8, 0);
  Game.Play(GKE_BLACK, 1, 8);
  Judge;
  Root;
  Write('varied: ', Varies);
  Engine.Seed := 0;
  WriteLn(' ', Varies);
  Engine.Free;
end.
