{
  What a user of a Go editor does with an engine, in a console:

    session ENGINE.dll [OPTION=VALUE ...]

  It lists and sets options, lets the engine play a whole 9x9 game against itself,
  and on the way asks for the game state, best moves, "what if" and the territory.
  Floating-point traps stay on, as in any Delphi program.
}
program session;

{$IFDEF FPC}{$MODE DELPHI}{$ENDIF}
{$APPTYPE CONSOLE}

uses
  Windows, SysUtils, gke, gkegame, gkeengine;

const
  Size = 9;

var
  Engine: TGkeEngine;
  Game: TGkeGame;

procedure SetOptions;
var
  I, Equals: Integer;
  Setting: UTF8String;
begin
  for I := 2 to ParamCount do
  begin
    Setting := UTF8Encode(WideString(ParamStr(I)));
    Equals := Pos('=', Setting);
    Engine.Options[Copy(Setting, 1, Equals - 1)] := Copy(Setting, Equals + 1, MaxInt);
  end;
end;

{ TGkeOption also has the type, range and choices that a dialog needs. }
procedure ListOptions;
var
  I: Integer;
  Option: TGkeOption;
begin
  for I := 0 to Engine.Info.OptionCount - 1 do
  begin
    Option := Engine.OptionInfo(I);
    WriteLn('Option: ', GkeText(Option.Name), '=', Engine.Options[GkeText(Option.Name)]);
    WriteLn('  ', GkeText(Option.Help));
  end;
end;

function BriefState(const Head: TGkeResult): string;
begin
  if Head.Has and GKE_HAS_SCORE <> 0 then
    Result := GkeScoreText(Head.Score)
  else
    Result := 'unknown';
end;

procedure ShowVerboseState(const Report: TGkeReport);
const
  YesNo: array[Boolean] of string = ('no', 'yes');
begin
  WriteLn('Evaluation: ', BriefState(Report.Head));
  if Report.Head.Has and GKE_HAS_RANGE <> 0 then
    WriteLn('Range: ', GkeScoreText(Report.Head.RangeLow), ' to ', GkeScoreText(Report.Head.RangeHigh));
  WriteLn('Finished: ', YesNo[GkeFinished(Report.Head)]);
end;

procedure ShowBestMoves(const Report: TGkeReport);
var
  I, J: Integer;
begin
  for I := 0 to High(Report.BestMoves) do
  begin
    Write('Best move: ', Game.MoveText(Report.BestMoves[I].Candidate.Move));
    for J := 0 to High(Report.BestMoves[I].Variation) do
      Write(' ', Game.MoveText(Report.BestMoves[I].Variation[J]));
    WriteLn;
  end;
end;

procedure ShowExplanation(const Report: TGkeReport);
var
  I: Integer;
begin
  for I := 0 to High(Report.Labels) do
    WriteLn('Label: ', Report.Labels[I].Text, ' at ', Report.Labels[I].X, ',', Report.Labels[I].Y);
  if Report.Text <> '' then
    WriteLn('Explanation: ', Report.Text);
end;

{ b and w are territory, + and * live and dead stones, and . is nobody's. }
procedure ShowTerritory(const Report: TGkeReport);
const
  Owners: array[GKE_EMPTY..GKE_WHITE] of Char = '.bw';
var
  I: Integer;
begin
  for I := 0 to High(Report.Territory) do
  begin
    if I mod Size = 0 then
      Write('Territory:');
    case Report.Status[I] of
      GKE_STONE_NONE: Write(' ', Owners[Report.Territory[I]]);
      GKE_STONE_DEAD: Write(' *');
    else
      Write(' +');
    end;
    if I mod Size = Size - 1 then
      WriteLn;
  end;
end;

procedure Study;
var
  Report: TGkeReport;
begin
  Report := Engine.Run(GKE_JOB_ANALYZE, Game);
  WriteLn('Brief state: ', BriefState(Report.Head));
  ShowVerboseState(Report);
  ShowBestMoves(Report);
  ShowExplanation(Report);
  if Report.Head.Move.Kind = GKE_MOVE_PLAY then
    WriteLn('What if: ', Game.MoveText(Report.Head.Move), ' gives ',
      BriefState(Engine.WhatIf(Game, Report.Head.Move).Head));
end;

{ The body of the loop is what a TTimer would do, and the user presses Stop as
  soon as there is a move to see. }
procedure Ponder;
var
  Status: TGkeStatus;
begin
  Engine.Start(GKE_JOB_ANALYZE, Game, True);
  repeat
    Sleep(20);
    Status := Engine.Poll;
    if (Status.Move.Kind <> GKE_MOVE_NONE) or not Engine.Supports(GKE_FEATURE_PROGRESS) then
      Engine.Stop;
  until not Engine.Busy;
  WriteLn('Stopped: ', Game.MoveText(Engine.Report.Head.Move));
end;

{ Plays until the game has Limit moves or is over. }
procedure PlayUpTo(Limit: Integer);
var
  Move: TGkeMove;
  Passes: Integer;
begin
  Passes := 0;
  while (Length(Game.Moves) < Limit) and (Passes < 2) do
  begin
    Move := Engine.BestMove(Game);
    WriteLn('Move: ', Game.MoveText(Move));
    case Move.Kind of
      GKE_MOVE_PLAY: Passes := 0;
      GKE_MOVE_PASS: Inc(Passes);
    else
      Exit;
    end;
    Game.Add(Move);
  end;
end;

procedure Count;
var
  Report: TGkeReport;
begin
  Report := Engine.Run(GKE_JOB_SCORE, Game);
  ShowTerritory(Report);
  WriteLn('Result: ', BriefState(Report.Head));
end;

begin
  try
    Game := TGkeGame.Create(Size, Size, 6.5);
    Engine := TGkeEngine.Create(WideString(ParamStr(1)));
    SetOptions;
    Engine.Run(GKE_JOB_PREPARE, nil);
    WriteLn('Engine: ', GkeText(Engine.Info.Name));
    ListOptions;
    Engine.Nodes := 500;
    PlayUpTo(12);
    Study;
    Ponder;
    PlayUpTo(4 * Size * Size);
    Count;
  except
    on E: EGkeError do
    begin
      WriteLn(ErrOutput, E.Message);
      ExitCode := 1;
    end;
  end;
  Engine.Free;
  Game.Free;
end.
