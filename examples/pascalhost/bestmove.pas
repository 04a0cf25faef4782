{ The shortest host: bestmove ENGINE.dll answers Black's opening on 9x9. }
program bestmove;

{$IFDEF FPC}{$MODE DELPHI}{$ENDIF}
{$APPTYPE CONSOLE}

uses
  gke, gkegame, gkeengine;

var
  Engine: TGkeEngine;
  Game: TGkeGame;
begin
  Engine := TGkeEngine.Create(WideString(ParamStr(1)));
  Game := TGkeGame.Create(9, 9, 6.5);
  try
    Engine.Nodes := 5000;
    Game.Play(GKE_BLACK, 4, 4);
    WriteLn('White plays ', Game.MoveText(Engine.BestMove(Game)));
  finally
    Game.Free;
    Engine.Free;
  end;
end.
