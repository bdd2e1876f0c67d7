package llm

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Listing is a row of the price table.
type Listing struct {
	// Model is kind:model in the bundled table. In the user's it is provider:model, a bare model
	// for any provider, or the name of a bundled row, which it then corrects.
	Model     string `json:"model"`
	Price     *Price `json:"price,omitempty"`
	Window    int64  `json:"window,omitempty"`
	MaxOutput int64  `json:"max_output,omitempty"`
}

// PriceTable is the bundled list of prices and windows.
type PriceTable struct {
	Source string    `json:"source"`
	Date   string    `json:"date"`
	Models []Listing `json:"models"`
}

//go:embed prices.json
var pricesJSON []byte

// BundledPrices is shared: do not change what it returns.
var BundledPrices = sync.OnceValue(func() (table PriceTable) {
	if err := json.Unmarshal(pricesJSON, &table); err != nil {
		panic("prices.json: " + err.Error())
	}
	return table
})

const (
	// AssumedWindow is the context of a model that no table lists.
	AssumedWindow = 64_000
	// UsualWindow is the most of a listed window that is used unless the user's own row says more.
	// Beyond it several providers charge more than the listed price.
	UsualWindow   = 200_000
	assumedOutput = 8192
	// UsualOutput is room for a long report and the reasoning before it. Each call reserves its
	// bound against the spending caps, so asking for all that a model allows would crowd others out.
	UsualOutput = 16_384
	// A conversation may fill four fifths of the window, and servers refuse a bound that does not fit beside it.
	outputShare = 5
)

// spec lays the user's row over the bundled one.
func (s Settings) spec(server *endpoint, model string) Spec {
	name := server.Name + ":" + model
	bundled := bundledListing(server.kind, model)
	own := cmp.Or(findListing(s.Models, name), findListing(s.Models, model), findListing(s.Models, bundled.Model))
	spec := Spec{Name: name, Price: cmp.Or(own.Price, bundled.Price), Window: cmp.Or(own.Window, min(bundled.Window, UsualWindow))}
	if spec.Price == nil && server.bills() {
		spec.Assumed = &AssumedPrice
	}
	if spec.Window == 0 {
		spec.Window, spec.WindowAssumed = AssumedWindow, true
	}
	spec.MaxOutput = cmp.Or(own.MaxOutput, min(cmp.Or(bundled.MaxOutput, assumedOutput), UsualOutput, spec.Window/outputShare))
	spec.OutputCeiling = cmp.Or(own.MaxOutput, bundled.MaxOutput, spec.Window/2)
	return spec
}

func findListing(rows []Listing, model string) Listing {
	if at := slices.IndexFunc(rows, func(row Listing) bool { return strings.EqualFold(row.Model, model) }); at >= 0 {
		return rows[at]
	}
	return Listing{}
}

var snapshotDate = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`-20\d\d-?\d\d-?\d\d$`) })

// bundledListing matches a whole name, or a dated snapshot of one. A mere prefix does not match:
// gpt-5-pro is not priced as gpt-5.
func bundledListing(kind Kind, model string) Listing {
	maker := cmp.Or(kind.listPrices, kind.ID)
	model = strings.TrimPrefix(strings.ToLower(model), "models/")
	if _, name, found := strings.Cut(model, "/"); found && kind.vendorNames {
		model = name
	}
	for _, wanted := range []string{model, snapshotDate().ReplaceAllString(model, "")} {
		for _, row := range BundledPrices().Models {
			// vendor/name is an open model, which each host prices for itself.
			rowMaker, name, _ := strings.Cut(row.Model, ":")
			if sameModel(name, wanted) && (maker == rowMaker || maker == anyMake && !strings.Contains(name, "/")) {
				return row
			}
		}
	}
	return Listing{}
}

// Suggestions lists, as provider:model, the models that are known of each provider without asking it.
func (s Settings) Suggestions() []string {
	var refs []string
	for _, provider := range s.Providers {
		kind, _ := FindKind(provider.Kind)
		for _, model := range append([]string{provider.Model}, kind.ListedModels()...) {
			if ref := provider.Name + ":" + model; model != "" && !slices.Contains(refs, ref) {
				refs = append(refs, ref)
			}
		}
	}
	return refs
}

// ListedModels names the make's models in the bundled table.
func (k Kind) ListedModels() []string {
	var names []string
	for _, row := range BundledPrices().Models {
		if name, found := strings.CutPrefix(row.Model, k.ID+":"); found {
			names = append(names, name)
		}
	}
	return names
}

// sameModel takes claude-haiku-4.5 for claude-haiku-4-5.
func sameModel(listed, wanted string) bool {
	return listed == wanted || listed == strings.ReplaceAll(wanted, ".", "-")
}
