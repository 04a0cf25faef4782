{
  misuse ENGINE COPY PROBE WRONG_ARCHITECTURE tries the class where the example
  programs do not. It prints "ok NAME" for each case, and stops at the first
  that fails. COPY is a copy of PROBE.
}
program misuse;

{$MODE DELPHI}

uses
  Windows, SysUtils, gke, gkegame, gkeengine;

var
  Engine: TGkeEngine;
  Game: TGkeGame;
  Path: WideString;

procedure Expect(Condition: Boolean; const What: string);
begin
  if not Condition then
    raise Exception.Create('expected ' + What);
end;

procedure ExpectError(Action: TProcedure; Code: Integer; const Words: string);
begin
  try
    Action;
  except
    on E: EGkeError do
    begin
      Expect((E.Code = Code) and (Pos(Words, E.Message) > 0), Format('"%s", not %d "%s"', [Words, E.Code, E.Message]));
      Exit;
    end;
  end;
  Expect(False, 'an error about ' + Words);
end;

procedure Load;
begin
  TGkeEngine.Create(Path).Free;
end;

procedure Move;
begin
  Expect(Engine.BestMove(Game).Kind <> GKE_MOVE_NONE, 'a move');
end;

procedure LoadErrors;
var
  Folder: array[0..MAX_PATH] of WideChar;
begin
  Path := 'absent.dll';
  ExpectError(Load, 0, 'no such file');
  Path := WideString(ParamStr(4));
  ExpectError(Load, 0, 'not a 32-bit Windows library');
  GetSystemDirectoryW(Folder, MAX_PATH);
  Path := WideString(Folder) + '\kernel32.dll';
  ExpectError(Load, 0, 'lacks gke_version');
end;

procedure SetUnknownOption;
begin
  Engine.Options['no_such_option'] := '1';
end;

procedure Options;
var
  Text: UTF8String;
begin
  ExpectError(SetUnknownOption, GKE_E_OPTION, 'no_such_option');
  Text := UTF8Encode(WideString(#$56F2#$7881#$00E9));
  Engine.Options['log_file'] := Text;
  Expect((Engine.Options['log_file'] = Text) and (Length(Text) = 8), 'UTF-8 to come back as it went');
  Engine.Options['log_file'] := '';
  Expect(Engine.Options['log_file'] = '', 'an empty value');
end;

procedure WhatIfOnAStone;
begin
  Engine.WhatIf(Game, Game.Moves[0]);
end;

procedure BadPosition;
begin
  ExpectError(WhatIfOnAStone, GKE_E_POSITION, 'E5');
  Expect(Length(Game.Moves) = 1, 'the game to be as it was');
  Move;
end;

procedure Threaded;
var
  First: TGkeReport;
  Idle: TGkeEngine;
begin
  Idle := TGkeEngine.Create(WideString(ParamStr(1)));
  Idle.Stop;
  Expect(not Idle.Busy, 'a new engine to be idle');
  Idle.Start(GKE_JOB_ANALYZE, Game, True);
  Idle.Free; { in mid-job }

  Engine.Start(GKE_JOB_ANALYZE, Game, True);
  ExpectError(Move, GKE_E_BUSY, 'not ended');
  repeat
    Sleep(5);
    First := Engine.Report;
  until First.Head.NodesLo > 0;
  Expect(Engine.Busy and (First.Head.State = GKE_STATE_RUNNING), 'a report in mid-job');
  Engine.Stop;
  Expect(Engine.Wait.Head.State = GKE_STATE_STOPPED, 'the job to be stopped');
  Expect(Engine.Poll.Move.Color = GKE_WHITE, 'the best move so far');

  Engine.Start(GKE_JOB_MOVE, Game);
  Expect(Engine.Wait.Head.State = GKE_STATE_DONE, 'the job to end by its limit');
end;

procedure KeptReport;
var
  Report, Kept: TGkeReport;
  Corner: Single;
  X: Integer;
begin
  Report := Engine.Run(GKE_JOB_ANALYZE, Game);
  Kept := Report;
  Corner := Kept.Ownership[0];
  for X := 0 to 8 do
    Game.Setup(GKE_BLACK, X, 1);
  Report := Engine.Run(GKE_JOB_ANALYZE, Game);
  Expect((Report.Ownership[0] > Corner) and (Kept.Ownership[0] = Corner), 'a kept report to stay as it was');
  for X := 0 to 8 do
    Game.Undo;
end;

procedure NoLeak;
var
  Before: Cardinal;
  I: Integer;
begin
  Before := GetFPCHeapStatus.CurrHeapUsed;
  for I := 1 to 5 do
    Threaded;
  Expect(GetFPCHeapStatus.CurrHeapUsed = Before, 'no growth of the heap');
end;

procedure Spelling;
var
  Head: TGkeResult;
begin
  DefaultFormatSettings.DecimalSeparator := ',';
  Expect(GkeScoreText(11.5) + GkeScoreText(-3) + GkeScoreText(-0.04) = 'B+11.5W+30', 'scores as in SGF');
  Game.Play(GKE_WHITE, 8, 0);
  Expect(Game.MoveText(Game.Moves[1]) = 'J9', 'no column I');
  Game.Undo;
  Head := Default(TGkeResult);
  Expect(not GkeFinished(Head), 'an empty report not to finish the game');
  Head.Has := GKE_HAS_RANGE or GKE_HAS_BEST_MOVES;
  Expect(GkeFinished(Head), 'equal ends and no moves to finish it');
  Head.MoveCount := 1;
  Expect(not GkeFinished(Head), 'a move worth playing to keep it going');
end;

var
  Inner: TGkeEngine;

procedure EnterInner; cdecl;
begin
  Inner.BestMove(Game);
end;

{ The low TLS slots are gone by now, as in a large program. }
procedure Probes;
var
  Usual: TGkeEngine;
begin
  Usual := Engine;
  Inner := TGkeEngine.Create(WideString(ParamStr(2)));
  Engine := TGkeEngine.Create(WideString(ParamStr(3)));
  Engine.Options['chore'] := 'divide';
  Move;
  Engine.Options['chore'] := 'panic';
  ExpectError(Move, 0, 'as asked');
  Inner.Threads := 1;
  Inner.Options['chore'] := 'collect';
  Engine.Threads := 1;
  Engine.Options['chore'] := 'call ' + IntToStr(PtrUInt(@EnterInner));
  Move;
  Engine.Free;
  Inner.Free;
  Engine := Usual;
end;

procedure TrapsStillOn;
var
  Zero: Double;
begin
  Zero := ParamCount - 4;
  try
    WriteLn(1 / Zero);
    Expect(False, 'a division by zero to raise');
  except
    on EZeroDivide do
      Move;
  end;
end;

procedure Run(const Name: string; Test: TProcedure);
begin
  Test;
  WriteLn('ok ', Name);
  Flush(Output);
end;

begin
  while TlsAlloc < 64 do ;
  Game := TGkeGame.Create(9, 9, 6.5);
  Game.Play(GKE_BLACK, 4, 4);
  Engine := TGkeEngine.Create(WideString(ParamStr(1)));
  Engine.Nodes := 300;
  Run('probes', Probes);
  Run('load errors', LoadErrors);
  Run('options', Options);
  Run('bad position', BadPosition);
  Run('threaded', Threaded);
  Run('kept report', KeptReport);
  Run('no leak', NoLeak);
  Run('spelling', Spelling);
  Run('traps', TrapsStillOn);
  Engine.Free;
  WriteLn('done');
end.
