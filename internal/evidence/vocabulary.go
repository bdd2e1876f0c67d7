package evidence

import (
	"cmp"
	"strings"
	"sync"
)

// role is a set of things that a word does to the figures near it.
type role uint32

const (
	filler     role = 1 << iota // says nothing about what is measured
	splits                      // begins a new clause
	compares                    // begins a clause about another time or thing
	loosens                     // makes the date after it a bound, not the figure's own
	shifts                      // points at another time than the one named
	spans                       // points at a stretch of time, not a day
	latest                      // points at the newest value
	rising                      // a move up
	falling                     // a move down
	negative                    // lets a negative value be written without its sign
	positive                    // rules a negative value out
	foresees                    // makes what follows the author's own view
	foreseen                    // does so for the figure just before it, or for a table's row or column
	happened                    // a verb of record
	states                      // a verb of the present
	current                     // marks the next figure as a fact
	outsider                    // someone else, whose forecast needs evidence
	naming                      // a whole number after it is part of a name
	counting                    // a whole number before it counts time or parts of the text
	unscaled                    // a row that a table's scale may not cover
	percentage                  // a row or column of percentages
	changes                     // a row or column of changes
	strike                      // a number that names an option
	phrase                      // begins an entry of several words
)

// fields is a set of the measures that reports and evidence name in different words.
type fields uint32

const (
	fieldOpen fields = 1 << iota
	fieldHigh
	fieldLow
	fieldClose
	fieldVolume
	fieldRevenue
	fieldGrossProfit
	fieldOperatingIncome
	fieldNetIncome
	fieldEBITDA
	fieldPerShare
	fieldFreeCashFlow
	fieldOperatingCashFlow
	fieldMarketCap
	fieldAssets
	fieldLiabilities
	fieldGrossMargin
	fieldOperatingMargin
	fieldNetMargin

	priceFields  = fieldOpen | fieldHigh | fieldLow | fieldClose
	barFields    = priceFields | fieldVolume
	marginFields = fieldGrossMargin | fieldOperatingMargin | fieldNetMargin
	profitFields = fieldGrossProfit | fieldOperatingIncome | fieldNetIncome | fieldEBITDA | fieldPerShare
)

type sense struct {
	roles  role
	fields fields
}

// In these lists, _ joins the words of a phrase.
var roleWords = map[role]string{
	filler: `the a an of in on at for to by as its it their our we this that was were is are be been stood stands came total
		amounted totaled totalled reached about around approximately roughly nearly company s year fiscal fy ended ending
		during with what how much amount value reported had has have 的 为 是 了 达 约 在 于 元 年`,
	splits: `and but while whereas with which when where although though so because 而 但 并 且 同时 其中`,
	compares: `versus vs against compared than above below ahead before after since unlike beat beating missed missing
		较 比 相比 高于 低于`,
	loosens: `since after before until till by through from between to over versus vs than against week_of week_ending
		week_ended week_to filed published released announced due dated expiring 自 从 至 到 较 比`,
	shifts: `prior previous previously earlier ago later next following then now today yesterday preceding
		此前 之前 上年 去年 前一 次日 随后 目前 上期`,
	spans:  `week weekly month monthly ytd peak peaked trough record all_time range ranged support resistance 52w 52wk 本周 区间 年内 历史 支撑 阻力`,
	latest: `last latest most_recent 最新`,
	rising: `rose rise rises risen rising grew grow grows grown growth gained gain gains increased increase increases up climbed jumped
		surged rallied advanced higher above upside premium 增长 上涨 增加 上升 回升 提升 涨 高于`,
	falling: `fell fall falls fallen falling dropped drop drops declined decline declines decreased decrease decreases down lost slid slipped
		shrank plunged tumbled lower below downside discount 下降 下跌 减少 下滑 回落 跌 低于`,
	negative: `loss losses negative deficit outflow outflows drawdown drawdowns minus used burn burned spent paid expense expenses cost costs
		capex expenditure expenditures repurchase repurchased buyback buybacks charge charges impairment var cvar shortfall lose loses off
		contraction contracted underperformed lagged trailed decay worst 亏损 亏 损失 流出 回撤 负 支出`,
	positive: `profit earned surplus inflow positive 盈利 流入`,
	foresees: `expect expects expecting anticipate assume assumes assuming assumed estimate estimates estimated forecast forecasts
		project projects projected targeting will would could may might should ought probably if unless until we_see we_model we_value we_think we_believe we_use
		recommend suggest suggests propose allocate buy sell trim enter accumulate limit cap_the implies implied implying worth expected likely
		on_track_to set_to poised_to take_profits cut_the_position no_more_than risk_at_most
		给予 测算 我们判断 我们的判断 明年 我们上调 我们下调 每下降 每上升 每上涨 每下跌 每提升 不超过 建仓 加仓 减仓 可在 逢低 逢高 或 料 看向
		预计 预期 预测 假设 假定 估计 预估 有望 或将 将 若 如果 一旦 失守 建议 看至 看到 跌破 突破`,
	foreseen: `target targets stop stops stop_loss take_profit entry exit assumption assumptions estimate estimates est forecast forecasts
		projection projections projected scenario scenarios bull_case base_case bear_case fair_value intrinsic_value dcf probability likelihood odds chance pt
		confidence conviction upside downside position position_size sizing allocation invalidation price_objective buy_price margin_of_safety tp discount_rate wacc terminal_growth
		目标 目标价 止损 止盈 假设 情景 预测 概率 仓位 置信度 合理估值 合理价值 内在价值 情形 可考虑 可加仓 可买入 买入价 上行空间 下行空间`,
	happened: `was were had closed opened traded reported posted earned rose fell grew dropped declined increased decreased gained lost
		held reached came stood ended finished totaled totalled amounted recorded generated delivered paid climbed jumped peaked
		touched beat missed 收于 收报 报收 实现 录得 同比`,
	states:  `is are has have stands trades sits remains remain yields totals`,
	current: `last latest current currently trailing ttm today yesterday now actual historical spot 当前 目前 现价 最新 昨日 去年`,
	outsider: `consensus analysts street management guidance guided guides company_expects broker brokers economists are_pricing is_pricing pricing_in priced_in prices_in market_implied
		一致预期 市场预期 普遍预期 管理层 指引 券商 机构`,
	naming: `nasdaq russell csi ftse nikkei stoxx dax cac asx kospi nifty sse topix msci fortune dow section item note notes table figure fig
		chart exhibit appendix page pages p pp phase tier series rule form step stage part chapter article asc asu ifrs ias topic basel
		no top bottom rank round wave option scenario case task layer version iphone windows model line row rows point risk week day
		沪深 中证 上证 科创 标普 纳斯达克 日经 罗素 第 表 图 附注 前 每`,
	counting: `day days week weeks month months year years quarter quarters session sessions hour hours minute minutes bar bars period periods
		trading business calendar consecutive straight reasons risks factors scenarios steps things key main takeaways catalysts ways
		questions issues catalysts signals daily weekly monthly quarterly annual sources reports rows observations sigma standard
		日 天 周 个月 月 年 个交易日 个季度 季度 小时 分钟 大 条 项 点钟`,
	unscaled:   `share shares number employees headcount units price eps ratio rate years days options rsus count average 每股 股 人`,
	percentage: `pct percent percentage`,
	changes:    `change chg growth return returns yoy qoq 涨跌幅 涨跌额 同比 环比`,
}

var fieldWords = map[fields]string{
	fieldOpen:              `open opened opening 开盘 开盘价`,
	fieldHigh:              `high highs highest_close 最高 最高价`,
	fieldLow:               `low lows lowest_close 最低 最低价`,
	fieldClose:             `highest_close lowest_close close closed closes closing settled finished 收盘 收盘价 收于 收报 报收`,
	fieldVolume:            `volume volumes vol 成交量`,
	fieldRevenue:           `revenue revenues sales top_line 营业收入 营业总收入 营收 收入`,
	fieldGrossProfit:       `gross_profit gross_margin 毛利 毛利润`,
	fieldOperatingIncome:   `operating_income operating_profit operating_loss ebit 营业利润`,
	fieldNetIncome:         `net_income net_profit net_loss net_earnings 净利润 净亏损`,
	fieldEBITDA:            `ebitda`,
	fieldPerShare:          `eps per_share a_share per_diluted 每股收益 每股`,
	fieldFreeCashFlow:      `free_cash_flow fcf 自由现金流`,
	fieldOperatingCashFlow: `operating_cash_flow 经营现金流 经营性现金流`,
	fieldMarketCap:         `market_cap market_capitalization market_capitalisation 市值`,
	fieldAssets:            `assets 总资产`,
	fieldLiabilities:       `liabilities 总负债`,
	fieldGrossMargin:       `gross_margin gross_margins gross_profit 毛利率`,
	fieldOperatingMargin:   `operating_margin operating_margins 营业利润率`,
	fieldNetMargin:         `net_margin net_margins profit_margin 净利率`,
	marginFields:           `margin margins 利润率`,
	profitFields:           `profit profits earnings income earned 利润`,
}

// synonyms gives the names that the data and calculation tools use for what reports call otherwise.
var synonyms = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for pair := range strings.FieldsSeq(`p/e=pe p/b=price_book moving_average=sma ma=sma dma=sma 均线=sma 上轨=upper 中轨=middle 下轨=lower dif=macd_line dea=signal_line 柱状图=histogram
		iv=implied_volatility 隐含波动率=implied_volatility 波动率=volatility oi=open_interest cvar=expected_shortfall dd=drawdown 回撤=drawdown
		夏普=sharpe 胜率=win_rate won=win uncorrelated=correlation 相关系数=correlation 扣非=adjusted 扣除非=adjusted 净资产=equity 市盈率=pe 净资产收益率=roe 资产负债率=liabilities_assets`) {
		word, name, _ := strings.Cut(pair, "=")
		names[word] = name
	}
	return names
})

// usualName also parts an average from its window, as in MA20.
func usualName(word string) string {
	if at := lettersEnd(word, 0); at < len(word) && strings.HasSuffix(word[:at], "ma") && digitsEnd(word, at) == len(word) {
		return usualName(word[:at]) + "_" + word[at:]
	}
	return cmp.Or(synonyms()[word], word)
}

var vocabulary = sync.OnceValue(func() map[string]sense {
	senses := map[string]sense{}
	add := func(list string, more sense) {
		for word := range strings.FieldsSeq(list) {
			senses[word] = sense{senses[word].roles | more.roles, senses[word].fields | more.fields}
			if first, _, several := strings.Cut(word, "_"); several {
				senses[first] = sense{senses[first].roles | phrase, senses[first].fields}
			}
		}
	}
	for roles, list := range roleWords {
		add(list, sense{roles: roles})
	}
	for fields, list := range fieldWords {
		add(list, sense{fields: fields})
	}
	// A phrase hides its words, so it keeps what they say about the sign.
	add(`operating_loss net_loss`, sense{roles: negative})
	add(`operating_profit net_profit`, sense{roles: positive})
	add(`per_share 每股收益`, sense{roles: unscaled})
	add(`市场预计`, sense{roles: foresees | outsider})
	add(`市场预期 普遍预期 一致预期`, sense{roles: foresees})
	add(`方法 策略 业务 板块 系统 买入 卖出 减持 介入 离场 折合 合理 决议 操作 年底 对应 计划 展望 未来 乐观 中性 悲观 基准 认购 认沽 看涨 看跌`, sense{})
	for word := range synonyms() {
		add(word, sense{})
	}
	add(`公司`, sense{roles: filler})
	add(`as_of 截至 respectively 分别`, sense{roles: filler})
	return senses
})
