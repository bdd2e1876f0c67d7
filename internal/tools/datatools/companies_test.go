package datatools_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const (
	acmeFacts = `{"cik":"0000000042","entityName":"Acme","facts":{"ifrs-full":{
	"Revenue":{"units":{"USD":[{"start":"2023-01-01","end":"2023-12-31","val":1,"filed":"2024-02-01"}],"EUR":[
		{"start":"2023-01-01","end":"2023-09-30","val":700,"filed":"2023-11-01"},
		{"start":"2023-01-01","end":"2023-12-31","val":1000,"filed":"2024-02-01"},
		{"start":"2023-01-01","end":"2023-12-31","val":900,"filed":"2025-02-01"},
		{"start":"2023-01-01","end":"2023-12-31","val":9,"filed":"2025-04-01","form":"DEF 14A"},
		{"start":"2024-01-01","end":"2024-12-31","val":7,"filed":"2024-02-01"},
		{"start":"2022-01-01","end":"2022-12-31","val":8,"filed":"02/01/2025"},
		{"start":"2024-01-01","end":"2024-12-31","val":1080,"filed":"2025-02-01"}]}},
	"Assets":{"units":{"EUR":[{"end":"2023-12-31","val":5000,"filed":"2024-02-01"}]}}}}}`

	acmeFilings = `{"name":"Acme Corp","filings":{"recent":{"form":["8-K","4","10-Q"],"filingDate":["2024-11-05","2024-10-31","2024-10-30"],
	"reportDate":["","","2024-09-30"],"accessionNumber":["1-24-3","1-24-2","1-24-1"],"primaryDocument":["late.htm","form4.xml","q3.htm"]},
	"files":[{"name":"older.json","filingFrom":"2020-01-01","filingTo":"2024-03-01"}]}}`
	acmeOlderFilings = `{"form":["10-K"],"filingDate":["2024-02-01"],"accessionNumber":["1-24-0"],"primaryDocument":["k.htm"]}`

	fundTickers = `{"fields":["cik","seriesId","classId","symbol"],"data":[[311101,"S000012000","C000032728","KYSMX"]]}`
	fundFeed    = `<?xml version="1.0" encoding="ISO-8859-1"?><feed xmlns="http://www.w3.org/2005/Atom">
	<entry><content><filing-type>NPORT-P/A</filing-type><filing-date>2023-04-01</filing-date><filing-href>https://www.sec.gov/Archives/edgar/data/1/333/i.htm</filing-href></content></entry>
	<entry><content><filing-type>NPORT-P</filing-type><filing-date>2023-02-27</filing-date><filing-href>https://www.sec.gov/Archives/edgar/data/1/222/i.htm</filing-href></content></entry>
	<entry><content><filing-type>NPORT-P</filing-type><filing-date>2022-11-28</filing-date><filing-href>https://www.sec.gov/Archives/edgar/data/1/111/i.htm</filing-href></content></entry></feed>`
)

func TestStatements_APastRunSeesNoRestatement(t *testing.T) {
	d := newDesk(t, replies{"sec company_tickers.json": tickers, "sec companyfacts": acmeFacts})
	now := d.call("get_financial_statements", `{"code":"ACME"}`)
	holds(t, now, "(EUR, whole units", "\n2024-12-31,2025-02-01,1080,20,\n2023-12-31,2024-02-01,900,,5000\n")

	then := d.asOf("2024-11-01")
	assert.Equal(t, "1000", cell(then.call("get_financial_statements", `{"code":"ACME"}`), "2023-12-31", "revenue"))
	assert.Equal(t, "300", cell(then.call("get_financial_statements", `{"code":"ACME","period":"quarter"}`), "2023-12-31", "revenue"))
	assert.Equal(t, "1000", cell(d.call("get_fundamentals", `{"symbols":["ACME"],"fields":["sales"],"freq":"annual"}`), "2023-12-31", "revenue"))
	assert.Equal(t, "900", cell(d.call("get_fundamentals", `{"symbols":["ACME"],"fields":["sales"],"freq":"annual","pit":false}`), "2023-12-31", "revenue"))
	assert.NotContains(t, d.call("get_fundamentals", `{"symbols":["ACME"],"fields":["sales"],"index":["2025-01-15"]}`), "1080")
	holds(t, d.failure("get_fundamentals", `{"symbols":["ACME"],"fields":["vibes"]}`), `"vibes" is unknown; the fields are`)
}

func TestStatements_ChineseFiguresRunFromTheStartOfTheYear(t *testing.T) {
	d := newDesk(t, replies{"eastmoney reportName": `{"success":false,"code":9201,"result":null}`, "eastmoney reportName MAINFINADATA 600519.SH": `{"success":true,"result":{"data":[
		{"REPORT_DATE":"2025-12-31 00:00:00","NOTICE_DATE":"2026-04-02 00:00:00","TOTALOPERATEREVE":1000,"ROEJQ":31.5,"EPSJB":null},
		{"REPORT_DATE":"2025-09-30 00:00:00","NOTICE_DATE":"2025-10-30 00:00:00","TOTALOPERATEREVE":720},
		{"REPORT_DATE":"2024-12-31 00:00:00","NOTICE_DATE":"2025-04-02 00:00:00","TOTALOPERATEREVE":800}]}}`})
	holds(t, d.call("get_financial_statements", `{"code":"600519.SS"}`), "(CNY,", "roe_pct\n2025-12-31,2026-04-02,1000,25,31.5\n")
	assert.Equal(t, "280", cell(d.call("get_financial_statements", `{"code":"600519","period":"quarter"}`), "2025-12-31", "revenue"))
	assert.NotContains(t, d.asOf("2026-04-01").call("get_financial_statements", `{"code":"600519"}`), "2025-12-31")
}

func TestFilings_ReachOlderPagesAndHideLaterOnes(t *testing.T) {
	d := newDesk(t, replies{"sec company_tickers.json": tickers, "sec submissions/CIK0000000042 Bullpen": acmeFilings, "sec older.json": acmeOlderFilings})
	text := d.asOf("2024-11-01").call("get_filings", `{"symbol":"ACME","end_date":"2025-01-01"}`)
	holds(t, text, "url\n2024-10-30,10-Q,2024-09-30,,https://www.sec.gov/Archives/edgar/data/42/1241/q3.htm\n2024-02-01,10-K,")
	d.set("sec submissions/CIK0000000042 Bullpen", "403 <html>Undeclared Automated Tool")
	holds(t, newDesk(t, d.replies).failure("get_filings", `{"symbol":"ACME"}`), "source unavailable", "BULLPEN_SEC_CONTACT")
}

func TestFilings_AFailedCallGivesBackItsTurn(t *testing.T) {
	d := newDesk(t, replies{"sec company_tickers.json": "500 "})
	for range 5 {
		holds(t, d.failure("get_filings", `{"symbol":"ACME"}`), "SEC EDGAR answered 500")
	}
}

func informationTable(rows ...string) string {
	text := `<n:informationTable xmlns:n="http://www.sec.gov/edgar/document/thirteenf/informationtable">`
	for _, row := range rows {
		f := append(strings.Fields(row), "")
		text += fmt.Sprintf(`<n:infoTable><n:nameOfIssuer>%s</n:nameOfIssuer><n:titleOfClass>COM</n:titleOfClass><n:cusip>C%[1]s</n:cusip><n:value>%s</n:value>
			<n:shrsOrPrnAmt><n:sshPrnamt>%s</n:sshPrnamt></n:shrsOrPrnAmt><n:putCall>%s</n:putCall></n:infoTable>`, f[0], f[1], f[2], f[3])
	}
	return text + `</n:informationTable>`
}

func TestManagerHoldings_CompareTwoQuarters(t *testing.T) {
	d := newDesk(t, replies{
		"sec keysTyped=Owl":   `{"hits":{"hits":[{"_id":"42"},{"_id":"7"}]}}`,
		"sec CIK0000000042":   acmeFilings,
		"sec older.json":      acmeOlderFilings,
		"sec index.json":      `{"directory":{"item":[{"name":"primary_doc.xml"},{"name":"table.xml"}]}}`,
		"sec /3/primary_doc":  `<edgarSubmission><formData><coverPage><amendmentInfo><amendmentType>NEW HOLDINGS</amendmentType></amendmentInfo></coverPage></formData></edgarSubmission>`,
		"sec /7/3/table.xml":  informationTable("LATE 1000 5"),
		"sec /7/2/table.xml":  informationTable("ACME 5000 100", "ACME 2500 50", "ACME 1500 10 Put"),
		"sec /7/1/table.xml":  informationTable("ACME 4 100", "GONE 2 30"),
		"sec CIK0000000007.j": `{"name":"Owl Capital","filings":{"recent":{"form":["13F-HR/A","13F-HR","13F-HR"],"filingDate":["2023-03-01","2023-02-14","2022-11-14"],"reportDate":["2022-12-31","2022-12-31","2022-09-30"],"accessionNumber":["3","2","1"]}}}`,
	})
	holds(t, d.call("get_13f_holdings", `{"manager":"Owl Capital"}`), "total value: 10000", "compared with: quarter ended 2022-09-30",
		"\nACME,COM,CACME,,150,7500,75,100,4000,50,50,added\nGONE,COM,CGONE,,0,0,0,30,2000,-30,-100,sold out\nACME,COM,CACME,put,10,1500,15,0,0,10,,new\nLATE,")
	assert.NotContains(t, d.asOf("2023-02-20").call("get_13f_holdings", `{"manager":"7"}`), "LATE")
	holds(t, d.call("get_13f_holdings", `{"manager":"CIK 7","quarter_end":"2022-09-30"}`), "no earlier 13F", "total value: 6000")
}

func TestFundHoldings(t *testing.T) {
	report := func(date string) string {
		return `<edgarSubmission><formData><genInfo><repPdEnd>2099-01-01</repPdEnd><repPdDate>` + date + `</repPdDate></genInfo><invstOrSecs>
			<invstOrSec><name>Small</name><pctVal>1.5</pctVal></invstOrSec><invstOrSec><name>Large</name><pctVal>12</pctVal></invstOrSec></invstOrSecs></formData></edgarSubmission>`
	}
	quarter := func(date, rows string) string {
		return `<div class='boxitem'><h4><font>` + date + `</font></h4><table><tbody>` + rows + `</tbody></table></div>`
	}
	d := newDesk(t, replies{
		"sec company_tickers_mf": fundTickers, "sec browse-edgar": fundFeed, "sec /222/": report("2022-12-31"), "sec /111/": report("2022-09-30"),
		"eastmoney code=510300 Referer": `var apidata={ content:"` + quarter("2026-03-31", `<tr><td>1</td><td>600519</td><td>贵州茅台</td><td>资讯</td><td>4.10%</td><td>1,000.5</td><td>2.25</td></tr>
			<tr><td>2*</td><td>000002</td><td>万科</td><td>资讯</td><td>1%</td><td>1</td><td>1</td></tr>`) + quarter("2025-12-31", `<tr><td>1</td><td>300750</td><td>宁德时代</td><td></td><td>3%</td><td>1</td><td>1</td></tr>`) + `",arryear:[2026]};`,
	})
	holds(t, d.call("etf_holdings", `{"symbol":"KYSMX"}`), "held on 2022-12-31", "asset_kind\nLarge,12,")
	holds(t, d.asOf("2023-01-15").call("etf_holdings", `{"symbol":"KYSMX"}`), "held on 2022-09-30")
	assert.True(t, strings.HasSuffix(d.call("etf_holdings", `{"symbol":"510300"}`), "value\n600519,4.1,贵州茅台,10005000,22500\n"))
	holds(t, d.call("etf_holdings", `{"symbol":"510300","disclosure":"full"}`), "held on 2025-12-31")
	holds(t, d.failure("etf_holdings", `{"symbol":"510300","year":1999}`), "no data")
}

func TestProfile_RenewsARefusedCrumbAndReadsEveryFormOfNumber(t *testing.T) {
	d := newDesk(t, replies{"yahoo getcrumb": "old", "yahoo quoteSummary crumb=old": `{"quoteSummary":{"result":[{"calendarEvents":{"earnings":{"earningsDate":[{"raw":1793304000}]}}}]}}`})
	holds(t, d.call("get_stock_profile", `{"ticker":"ACME","sections":["calendar"]}`), "\nearnings_earnings_date,2026-10-29\n")
	d.set("yahoo getcrumb", "new")
	d.set("yahoo quoteSummary crumb=old", "401 Invalid Crumb")
	d.set("yahoo quoteSummary/0700.HK crumb=new", `{"quoteSummary":{"result":[{"summaryDetail":{"currency":"HKD","beta":{"raw":1.2,"fmt":"1.20"},"marketCap":5e12,"forwardPE":{}},
		"institutionOwnership":{"ownershipList":[{"organization":"Owl","reportDate":{"raw":1782777600},"pctHeld":{"raw":0.031},"position":5}]}}]}}`)
	holds(t, d.call("get_stock_profile", `{"ticker":"00700.HK","sections":["key_stats","institution_ownership"]}`),
		"prices in HKD", "value\nbeta,1.2\ncurrency,HKD\nmarket_cap,5000000000000\n", "organization,report_date,pct_held_pct,position,value\nOwl,2026-06-30,3.1,5,\n")
}
