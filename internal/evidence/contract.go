package evidence

// contract is the option that a figure or a row of a chain is about. The zero value is none.
type contract struct {
	strike float32
	side   side
}

type side uint8

const (
	callSide side = 1 << iota
	putSide
)

func sideOf(tokens []token) (found side) {
	for i := range tokens {
		switch tokens[i].word {
		case "call", "calls", "认购", "看涨":
			found |= callSide
		case "put", "puts", "认沽", "看跌":
			found |= putSide
		}
	}
	return found
}

func (c contract) agrees(other contract) bool {
	return c.strike == 0 || other.strike == 0 || c.strike == other.strike && (c.side == 0 || other.side == 0 || c.side&other.side != 0)
}

// isStrike recognises the number that names an option: "the $190 put", "a 190/175 put spread".
func (n neighbours) isStrike() bool {
	t, next := n.get(0), 1
	if n.gap(1) == "/" {
		next++
	}
	after := n.get(next)
	named := after.word == "strike" || after.word == "straddle" || after.word == "strangle" || after != &nothing && sideOf([]token{*after}) != 0
	// "1,046 calls traded" counts them, and "a $6.90 put premium" prices one.
	counts := t.currency == noCurrency && after.says("calls", "puts") && n.get(-1).word != "the" && n.get(-1).kind != dateToken
	return named && !counts && t.unit == plain && t.scale == 0 && t.sign == unsigned && t.digits*2 == float64(int(t.digits*2)) &&
		!n.get(next+1).says("premium", "price", "contracts", "volume", "open")
}

// contractIn finds the one option that a clause names.
func contractIn(tokens []token) (found contract) {
	for i := range tokens {
		if t := &tokens[i]; t.is(strike) && found.strike != 0 {
			return contract{}
		} else if t.is(strike) {
			found = contract{float32(t.digits), sideOf(tokens[i:min(i+3, len(tokens))])}
		}
	}
	return found
}
