package app

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"bullpen/internal/plaintext"
	"bullpen/internal/research"
	"bullpen/presets/route"
)

// Generalist names the team that takes any question.
const Generalist = "analyst"

// MaxQuestionLength is in characters.
const MaxQuestionLength = 4000

// Routing is the team for a question, and what the question says of its variables. Nothing has been started.
type Routing struct {
	Question   string
	Team       string // empty if the user must choose
	Reason     string // why this team, or why none
	Named      bool   // the question asks for the team by name
	ByModel    bool
	Candidates []route.Candidate // the generalist is always among them
	Readings   []route.Reading
}

// Vars are the values that were read.
func (r Routing) Vars() research.Vars {
	vars := research.Vars{}
	for _, reading := range r.Readings {
		if reading.Value != "" {
			vars[reading.Variable.Name] = reading.Value
		}
	}
	return vars
}

// Missing names the variables that the user must still give.
func (r Routing) Missing() (names []string) {
	for _, reading := range r.Readings {
		if reading.Missing() {
			names = append(names, reading.Variable.Name)
		}
	}
	return names
}

// RouteRequest is a question to find a team for.
type RouteRequest struct {
	Question string
	Team     string // the user's own choice, if they have made one
	// AskModel allows one short call, which is counted as spending, when the best teams score alike.
	AskModel bool
}

func cleanQuestion(question string) (string, error) {
	question = strings.TrimSpace(plaintext.Decode(question))
	if !plaintext.Valid(question) {
		return "", invalid("the question is not plain UTF-8 text")
	}
	if length := utf8.RuneCountInString(question); length > MaxQuestionLength {
		return "", invalid("the question has %d characters, of at most %d; attach long material as a file", length, MaxQuestionLength)
	}
	return question, nil
}

func requireQuestion(question string) (string, error) {
	question, err := cleanQuestion(question)
	if err == nil && question == "" {
		err = invalid("the question is empty")
	}
	return question, err
}

// Route picks the team for a question. To run it, pass the question on in RunRequest.Inquiry.
func (a *App) Route(ctx context.Context, request RouteRequest) (routing Routing, err error) {
	if routing.Question, err = requireQuestion(request.Question); err != nil {
		return routing, err
	}
	teams, err := a.routableTeams(ctx)
	if err != nil {
		return routing, err
	}
	find := func(name string) int {
		return slices.IndexFunc(teams, func(t route.Team) bool { return t.Name == name })
	}
	question := route.Parse(routing.Question)
	ranking := question.Rank(teams)
	routing.Candidates, routing.Reason = ranking.Candidates, reasonFor(ranking)
	if ranking.Outcome.Chooses() {
		routing.Team, routing.Named = ranking.Candidates[0].Name, ranking.Outcome == route.Named
	}
	if at := find(Generalist); at >= 0 && !slices.ContainsFunc(routing.Candidates, func(c route.Candidate) bool { return c.Name == Generalist }) {
		routing.Candidates = append(routing.Candidates, route.Candidate{Team: teams[at]})
	}
	switch {
	case request.Team != "" && request.Team != routing.Team:
		routing.Team, routing.Named, routing.Reason = request.Team, false, "You chose this team."
	case request.Team == "" && request.AskModel && (ranking.Outcome == route.Close || ranking.Outcome == route.Tied):
		if name, err := a.breakTie(ctx, routing.Question, ranking.Candidates); err != nil {
			routing.Reason += " The model could not help to choose: " + a.Redactor.Text(err.Error()) + "."
		} else if name != "" {
			routing.Team, routing.Reason, routing.ByModel = name, ChosenByModel, true
		}
	}
	if routing.Team == "" {
		return routing, nil
	}
	at := find(routing.Team)
	if at < 0 {
		return routing, research.Errorf(research.FaultNotFound, "there is no team named %.140s that can run", routing.Team)
	}
	routing.Readings = question.Read(teams[at])
	return routing, nil
}

func (a *App) routableTeams(ctx context.Context) (routable []route.Team, err error) {
	teams, err := a.Teams(ctx)
	for _, team := range teams {
		if team.Report.Valid() {
			routable = append(routable, route.Team{Name: team.Name, Index: team.index()})
		}
	}
	return routable, err
}

func reasonFor(ranking route.Ranking) string {
	switch ranking.Outcome {
	case route.Named:
		return "You asked for this team by name."
	case route.Matched:
		return fmt.Sprintf("It is the best match for %s.", QuoteWords(ranking.Candidates[0].Matched))
	case route.Close:
		return fmt.Sprintf("It is the best match for %s, though another team comes close.", QuoteWords(ranking.Candidates[0].Matched))
	case route.Tied:
		return "Several teams fit this question equally well."
	case route.Continuation:
		return "This does not say what to go on with. Open an earlier run to resume it or to ask a follow-up, or ask the question in full."
	default:
		return "No team clearly fits this question."
	}
}

// QuoteWords lists the first few words that matched.
func QuoteWords(words []string) string {
	const most = 4
	return "“" + strings.Join(words[:min(len(words), most)], "”, “") + "”"
}
