package wire

// Move is GkeMove.
type Move struct{ Kind, Color, X, Y int32 }

// Count is a 64-bit number in two words.
type Count struct{ Lo, Hi uint32 }

// Info is GkeInfo.
type Info struct {
	Size        uint32
	MinBoard    int32
	MaxBoard    int32
	MaxThreads  int32
	OptionCount int32
	Name        [64]byte
	Version     [64]byte
	Author      [128]byte
}

// Option is GkeOption.
type Option struct {
	Size         uint32
	Type         int32
	Name         [64]byte
	DefaultValue [256]byte
	Min          [32]byte
	Max          [32]byte
	Choices      [1024]byte
	Help         [512]byte
}

// Request is GkeRequest.
type Request struct {
	Size             uint32
	Kind             int32
	Width            int32
	Height           int32
	ToMove           int32
	Komi             float32
	Handicap         int32
	Scoring          int32
	Ko               int32
	Flags            uint32
	PrisonersByBlack int32
	PrisonersByWhite int32
	Seed             uint32
	Threads          int32
	TimeMs           uint32
	Nodes            Count
	ClockMainMs      uint32
	ClockIncrementMs uint32
	ClockPeriodMs    uint32
	ClockPeriods     int32
	ClockStones      int32
	HandicapBonus    int32
	RestrictionDepth int32
}

// Status is GkeStatus.
type Status struct {
	Size   uint32
	State  int32
	Serial uint32
	Has    uint32
	Move   Move
	Score  float32
	Nodes  Count
}

// Result is GkeResult.
type Result struct {
	Size       uint32
	State      int32
	Serial     uint32
	Has        uint32
	Move       Move
	Score      float32
	RangeLow   float32
	RangeHigh  float32
	WinRate    float32
	Nodes      Count
	MoveCount  int32
	LabelCount int32
	ScoreStdev float32
	Failure    int32
	RootVisits Count
}

// Candidate is GkeCandidate.
type Candidate struct {
	Size       uint32
	Has        uint32
	Move       Move
	Visits     Count
	WinRate    float32
	Score      float32
	Value      float32
	Prior      float32
	Lcb        float32
	ScoreStdev float32
}

// Label is GkeLabel.
type Label struct {
	Size uint32
	X    int32
	Y    int32
	Text [16]byte
}

// Judgement is GkeJudgement.
type Judgement struct {
	Size             uint32
	ToMove           int32
	PrisonersByBlack int32
	PrisonersByWhite int32
	Score            float32
	BlackPoints      int32
	WhitePoints      int32
}
