package gtpserver_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/gkekit/gkekit/goban"
)

func TestTheCommandsOfGTP2OGS(t *testing.T) {
	config, requests := spy()
	config.Rules = goban.Chinese
	s := start(t, config)
	s.expect(`
		list_commands -> boardsize...
		kata-list_time_settings -> none absolute...
		boardsize 9 13
		clear_board
		komi 0.5
		play black c3
		play black g11
		kgs-time_settings byoyomi 600 30 5
		time_left black 600 0
		time_left white 28 4
		genmove white -> A13
		boardsize 9
		clear_board
		komi 0.5
		set_free_handicap c3 g7 e5
		time_settings 0 10 1
		time_left black 10 1
		time_left white 9 1
		genmove white -> A9
		quit`)
	fixed, free := <-requests, <-requests
	assert.Equal(t, []int{2, 3}, []int{fixed.Position.Handicap, free.Position.Handicap})
	assert.Equal(t, 4, fixed.Limits.Clock.Periods)
	assert.Equal(t, 9*time.Second, free.Limits.Clock.Period)
}

func TestTheCommandsOfKGS(t *testing.T) {
	config, requests := spy()
	start(t, config).expect(`
		name -> Stub
		version -> 7.0
		list_commands -> boardsize...
		boardsize 9
		clear_board
		kgs-rules new_zealand
		kgs-time_settings canadian 60 120 25
		komi 7.0
		play B e5
		time_left w 100 20
		genmove w -> A9
		play B pass
		play W pass
		final_status_list dead
		undo
		undo
		kgs-genmove_cleanup b -> B9
		clear_board`)
	move, _, cleanup := <-requests, <-requests, <-requests
	assert.Equal(t, goban.NewZealand, move.Position.Rules)
	assert.Equal(t, 20, move.Limits.Clock.Stones)
	assert.True(t, cleanup.Position.Rules.CaptureDead)
}

func TestTheCommandsOfCGOS(t *testing.T) {
	config, requests := spy()
	config.Rules, _ = goban.ParseRules("cgos")
	s := start(t, config)
	s.expect(`
		list_commands -> boardsize...
		boardsize 9
		komi 7.0
		clear_board
		time_settings 300 0 0
		play black e5
		time_left white 299 0`)
	assert.Regexp(t, `^\n?info move A9 .* ownership .*\nplay A9$`, s.ask("kata-genmove_analyze white ownership true"))
	request := <-requests
	assert.Equal(t, 7.0, request.Position.Komi, "komi outlasts clear_board")
	assert.Equal(t, 299*time.Second, request.Limits.Clock.Main)
	assert.True(t, request.Position.Rules.CaptureDead && !request.Position.Rules.Suicide)
}
