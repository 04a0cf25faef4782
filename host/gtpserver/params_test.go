package gtpserver_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/host/gtpserver"
)

func TestKataGosRules(t *testing.T) {
	config, requests := spy()
	start(t, config).expect(`
		kata-set-rules aga
		kata-set-rules {"suicide": true, "ko": "POSITIONAL"}
		kata-set-rules stone-scoring -> ? a button, a group tax or Spight's ko rule is not supported
		kata-set-rules {"ko":"never"} -> ? ko is "never"...
		kata-get-rules -> {"ko":"POSITIONAL","scoring":"AREA","tax":"NONE","suicide":true,"hasButton":false,"whiteHandicapBonus":"N-1","friendlyPassOk":true}
		genmove b -> A19`)
	assert.Equal(t, goban.Rules{Scoring: goban.AreaScoring, Ko: goban.PositionalSuperko, Suicide: true, HandicapBonus: goban.BonusNMinusOne}, (<-requests).Position.Rules)
}

func TestKomiMayComeWithTheRules(t *testing.T) {
	config, requests := spy()
	start(t, config).expect(`
		kata-set-rules {"scorring":"AREA"} -> ? the rules have the unknown key "scorring"...
		kata-set-rules {"score":"AREA","komi":3}
		kata-set-rules koSITUATIONALwhbN-1
		genmove b -> A19`)
	p := (<-requests).Position
	assert.Equal(t, []any{goban.AGA, 3.0}, []any{p.Rules, p.Komi})
}

func TestCleanupAndRestrictedMoves(t *testing.T) {
	config, requests := spy()
	start(t, config).expect(`
		play b pass
		play w pass
		kgs-genmove_cleanup b -> A19
		restricted_genmove w B19 pass b19 -> B19
		restricted_genmove w Z1 -> ? syntax error...
		genmove w -> B19`)
	rules := (<-requests).Position.Rules
	assert.True(t, rules.CaptureDead && rules.Scoring == goban.AreaScoring)
	assert.Equal(t, []goban.Move{goban.White.Play(goban.Point{X: 1}), goban.White.Pass()}, (<-requests).Restriction.Allow)
	assert.Equal(t, goban.Japanese, (<-requests).Position.Rules)
}

func TestPlayTakesARepetitionButNoKoAtOnce(t *testing.T) {
	start(t, fullEngine()).expect(`
		kgs-rules chinese
		play b a2
		play w b2
		play b b1
		play w c1
		play w a1
		play b b1 -> ? illegal move
		play b pass
		play w pass
		play b b1`)
}

func TestParams(t *testing.T) {
	jobs := make(chan *gkeabi.Job, 1)
	think := thinkFunc(func(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
		jobs <- job
		return optimist(ctx, job)
	})
	start(t, gtpserver.Config{Open: func(context.Context) (*host.Engine, error) {
		return host.New(gkeabi.Descriptor{
			Name: "Stub", New: func(gkeabi.Env) (gkeabi.Engine, error) { return think, nil },
			Options: []gkeabi.Option{
				gkeabi.IntOption("level", 1, 1, 9, ""), gkeabi.BoolOption("book", true, ""),
				gkeabi.ChoiceOption("style", "calm", []string{"calm", "wild"}, ""), gkeabi.TextOption("motto", "none", ""),
			},
		})
	}}).expect(`
		kata-list-params -> level book style motto log_file cpu_profile memory_profile maxTime maxVisits
		gogui-analyze_commands -> param/Options/gke-options
		kata-set-param level 7
		kata-set-param level 10 -> ? ...
		kata-set-param lvl 1 -> ? ...
		kata-set-param maxTime 1.5
		kata-set-param maxVisits -1 -> ? syntax error...
		kata-set-param maxVisits 40
		gke-options book 0
		gke-options motto "play on"
		kata-get-param level -> 7
		kata-get-param maxTime -> 1.5
		gke-options -> [string] level 7|[bool] book 0|[list/calm/wild] style calm|[string] motto play on|[string] log_file...
		genmove b -> A19
		stop`)
	job := <-jobs
	assert.Equal(t, "7 false", fmt.Sprint(job.Options.Int("level"), job.Options.Bool("book")))
	assert.Equal(t, gkeabi.Limits{Time: 1500 * time.Millisecond, Nodes: 40}, job.Limits)
}
