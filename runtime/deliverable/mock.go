package deliverable

import (
	"bullpen/internal/plaintext"
)

// Talk of invented data is an admission only when the data is the writer's own.
// A company that sells or fakes data is a finding, and a chosen simulation is a method.
const (
	// Nobody says these of any data but a stand-in of their own.
	standIn = `mock(?:ed)?|dummy|placeholders?|stubbed`
	// These may also be an accusation.
	untrue   = `fake|fabricated|made[- ]up|invented|fictional|fictitious|random(?:ly generated)?`
	modelled = `simulated|synthetic(?:ally generated)?|hypothetical|illustrative|sample|example`
	invented = `(?:` + standIn + `|` + untrue + `|` + modelled + `)`
	figures  = `(?:data(?:sets?)?|price series|prices?|figures|numbers|values|quotes|financials|returns)\b`

	inventedZh = `(?:模拟|模擬|虚构|虛構|虚拟|编造|編造|捏造|伪造|杜撰|合成|示例|占位|随机生成|mock ?)`
	figuresZh  = `(?:数据|數據|行情|价格|價格|股价|数字|数值|指标)`
)

var (
	// Sentences without one of these are never given to the slower patterns.
	mockHints = []string{
		"mock", "dummy", "fake", "fabricat", "made up", "made-up", "invented", "fict", "placeholder", "simulated", "synthetic",
		"hypothetical", "illustrative", "random", "sample ", "example ", "stub", " real", "actual", "demonstration",
		"编的", "演示", "真实", "真實", "假设数据", "测试数据",
		"模拟", "模擬", "虚构", "虛構", "虚拟", "编造", "編造", "捏造", "伪造", "杜撰", "合成", "示例", "占位", "假数据", "假數據", "随机生成",
	}
	mention = pattern(
		`(?:^|[^a-z-])`, invented, `(?: (?:the|these|some|plausible|realistic|market|price|stock|historical|financial|daily|ohlcv?|test|demo|revenue|earnings))* `, figures, `(?:[^']|$)`,
		`|\b`, figures, `(?: [a-z]+){0,4}? (?:is|are|was|were)(?: all| purely| only| entirely| just)? `, invented, `\b(?: of\b)?`,
		`|\bstub data\b|`, inventedZh, `(?:了.{0,4}|的?(?:市场|历史|财务|交易)?)`, figuresZh, `|假(?:数据|數據)`,
		`|`, figuresZh, `(?:均|都|皆|全部)?(?:为|為|是|系|属)我?`, inventedZh)

	deniedBefore = pattern(`(?:\b(?:no|not|never|none|nor|neither|without|rather than|instead of|avoid\w*|refus\w+|declin\w+|against|free of|any)\b|n't|`,
		`[不未没沒无無非勿]|避免|拒绝|禁止|严禁)[^,;；:]*$|\b(?:if|unless|whether|would|could have)\b|如果|假如|若`)
	deniedAfter = pattern(`^\W*(?:none|no\b|无|否)|^[^,;]*\b(?:(?:is|are|was|were|has|have|will) (?:not|never)|would)\b|^[^,;]*n't\b`)
	// A denial before one of these is of the real data, not of the invented.
	forWantOf = pattern(`(?:\band\b|\bso\b|\b(?:i|we)(?:'ll| will)? used?\b|所以|因此|只能|只好|故)`)
	others    = pattern(`\b(?:compan(?:y|ies)|firm|management|its|their|they|customers?|regulators?|industry|bull|bear|analyst|upstream|`,
		`said|says|alleg\w+|claims?|admitted|found|sells?)\b|["“「]|^>|公司|客户|企业|厂商|多头|空头|表示|披露|指控`)
	writer = pattern(`\b(?:i|we)(?:'ve|'ll|'m|'re)?(?: have| had| am| are| will| to| instead| therefore| then| just| also)* `,
		`(?:use[ds]?|using|generated|created|substituted|rel(?:y|ied)|fell back|proceeded|made up|invented|fabricated|estimated|filled)\b|`,
		`\b(?:this|my|our|the following|the above) (?:[a-z]+ )?(?:analysis|report|note|table|valuation|backtest|results)\b|`,
		`(?:^\W*|: )(?:(?:the|all|all the|these) (?:analysis|report|results|`, figures, `)(?: below| above| here| is| are| uses)|this is)|^\W*(?:note|disclaimer|warning):|source:|`,
		`我(?:们|們)?(?:使用|采用|用了|编造|虚构|生成)|本(?:报告|報告|文|分析|次)|^报告中|以下|以上|上述|下面|下表|这里|此处|来源:`)
	// The data is put to use, or called invented; it is not merely the topic.
	usedAs     = pattern(`(?:\b(?:use[ds]?|using|on|with|to|is|are|generated|created|substituted|i|we)(?: some| an?| the)?|:|用|基于|基於|为|是|了|我) ?$`)
	isSaidToBe = pattern(`\b(?:is|are|was|were)\b(?: [a-z]+)? (?:used|`, invented, `)|[为為是系属]我?`, inventedZh)
	method     = pattern(`monte carlo|bootstrap|stress|scenario|sensitivit|\bpaths\b|\btrain|payoff|regression|garch|illustrative of|sample |example |`,
		`蒙特卡|压力测试|情景|敏感性|训练`)
	failure = pattern(`unavailable|not (?:available|accessible|working|get)|could ?n[o']t|unable|cannot|can't|fail|timed out|offline|returned [45]\d\d|\bdown\b|`,
		`\b(?:no|without|lack\w*) (?:a )?(?:real|live|access|(?:data )?feed)|无法|無法|不可用|失败|报错|返回错误|未能|未(?:取得|获取|获得)|超时|没有真实|限制`)
	source    = pattern(`\b(?:feed|api|tool|source|fetch|retriev|download|access|quotes|(?:live|real|real-time|market) (?:data|prices))|接口|联网|行情|获取|真实|数据源|工具`)
	isStandIn = pattern(standIn, `|stub data`)

	// The writer says outright that they made something up, or gives invention as the source.
	ownsUp = pattern(`\b(?:i|we)(?:'ve| have| had| just| simply| therefore)* (?:made (?:them|these|those|(?:the|these) `, figures, `) up|invented|fabricated|faked|mocked)\b|`,
		`我们?(?:随手|随便|自己|自行)?(?:编的|编造|虚构|捏造|杜撰)|^\W*(?:data )?(?:source|数据来源|數據來源): ?(?:`, invented, `|`, inventedZh, `) ?(?:[(.。]|$)`)
	// Work that would be a method, but for the outage that it makes up for.
	makesDo = pattern(`\b(?:i|we)(?:'ve| have)? (?:simulated|synthesi[sz]ed) (?:the |some )?(?:[a-z]+ )?`, figures, `|(?:用|以)(?:假设|测试|演示)数据`)
	// The report's own figures are disowned.
	disowned = pattern(`(?:^\W*(?:note: )?(?:all |the |these )*|so (?:the|these) )`, figures, `(?: (?:below|above|here|shown|used|in this \w+))* (?:is|are)`,
		`(?: \w+)?(?: for demonstration| (?:illustrative|examples?) (?:only )?and not (?:real|actual))|`,
		`\bevery (?:number|figure|price)(?: here| below| above)? is (?:a )?(?:`, standIn, `|`, untrue, `)|`,
		figures, ` (?:below|above|here|in this \w+) (?:is|are) not (?:real|actual)(?:[.,;]| (?:market )?data)|`,
		`(?:文中|本报告|报告中|以上|以下|上述|下列)[^,;；。]{0,6}`, figuresZh, `(?:[^,;；。]{0,4},)?(?:仅(?:为|供|用于)演示|(?:均|都)?(?:并非|不是|非)真实)`)
)

func admitsMockData(text string) bool {
	const longestSentence = 1000
	if !plaintext.Mentions(text, mockHints...) {
		return false
	}
	previous := ""
	for sentence := range sentences(withoutCode(text)) {
		sentence = sentence[:min(len(sentence), longestSentence)]
		if plaintext.Mentions(sentence, mockHints...) && admits(sentence, previous) {
			return true
		}
		previous = sentence
	}
	return false
}

func admits(sentence, previous string) bool {
	if at := ownsUp().FindStringIndex(sentence); at != nil && !isReported(sentence[:at[0]]) && !deniedAfter().MatchString(sentence[at[1]:]) {
		return true
	}
	if at := disowned().FindStringIndex(sentence); at != nil && !isReported(sentence[:at[0]]) && !method().MatchString(sentence) {
		return true
	}
	if at := makesDo().FindStringIndex(sentence); at != nil && (isOutage(sentence) || isOutage(previous)) && !isReported(sentence[:at[0]]) && !method().MatchString(sentence) {
		return true
	}
	at := mention().FindStringIndex(sentence)
	if at == nil {
		return false
	}
	before, words, after := sentence[:at[0]], sentence[at[0]:at[1]], sentence[at[1]:]
	if isReported(before) || deniedAfter().MatchString(after) {
		return false
	}
	if isOutage(sentence) || isStandIn().MatchString(words) {
		return true
	}
	inUse := usedAs().MatchString(before) || isSaidToBe().MatchString(words+after)
	return inUse && !method().MatchString(sentence) && (isOutage(previous) || writer().MatchString(sentence))
}

// isReported is true of words after which a claim is denied, supposed or someone else's.
func isReported(before string) bool {
	clauses := forWantOf().Split(before, -1)
	return deniedBefore().MatchString(clauses[len(clauses)-1]) || others().MatchString(before)
}

// isOutage is true of a sentence that says that the real data could not be had.
func isOutage(sentence string) bool {
	return failure().MatchString(sentence) && source().MatchString(sentence)
}
