package material

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/secrets"
	"github.com/eveable/eveable/internal/spec"
)

func fixture(t *testing.T, name string) []byte {
	t.Helper()
	if testing.Short() {
		t.Skip("starts PDFium")
	}
	return must(os.ReadFile("testdata/" + name))
}

func TestOneMenuIsReadFromUnlikePDFs(t *testing.T) {
	want := strings.Split(strings.TrimSpace(string(fixture(t, "menu.txt"))), "\n")
	for _, name := range []string{"leaders", "columns", "centred", "table", "frames", "turned"} {
		found := read(t, name+".pdf", fixture(t, name+".pdf"))
		for i := range found.Groups {
			found.Groups[i].Title = strings.ToLower(found.Groups[i].Title)
		}
		assert.ElementsMatch(t, want, listed(found.Groups), name)
		assert.True(t, strings.HasPrefix(found.Prose(), "# The Copper Kettle"), "%s: %s", name, found.Prose())
	}
}

func TestPricesInColumnsKeepTheirLabels(t *testing.T) {
	found := read(t, "wine.pdf", fixture(t, "wine.pdf"))
	assert.Subset(t, listed(found.Groups), []string{
		"White|Picpoul de Pinet 2022|Languedoc, France|175ml 6.50 / Bottle 24", "White|Chablis 2020|Burgundy, France|Bottle 48",
		"Red|Malbec|Mendoza|175ml 8.00 / Bottle 31", "Snacks|Almonds||£4.50",
	})
	assert.Len(t, found.Items(), 7)
	assert.Contains(t, found.Prose(), "Saturday\t12pm – 11pm")
}

func zipOf(parts ...string) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for i := 0; i < len(parts); i += 2 {
		must(must(archive.Create(parts[i])).Write([]byte(parts[i+1])))
	}
	return must(file.Bytes, archive.Close())()
}

func TestWordIsReadWithItsChangesAccepted(t *testing.T) {
	run := func(text string) string { return `<r><t>` + text + `</t></r>` }
	heading := func(text string) string { return `<p><pPr><pStyle val="H"/></pPr>` + run(text) + `</p>` }
	row := func(marks string, cells ...string) string {
		return `<tr><trPr>` + marks + `</trPr><tc><p><r><t>` + strings.Join(cells, `</t></r></p></tc><tc><p><r><t>`) + `</t></r></p></tc></tr>`
	}
	found := read(t, "menu.docx", zipOf(
		"word/styles.xml", `<styles><style styleId="Big"><rPr><sz val="32"/></rPr></style>`+
			`<style styleId="H"><basedOn val="Big"/></style></styles>`,
		"word/footer1.xml", `<ftr><p>`+run("4 Mill Lane")+`</p></ftr>`,
		"word/document.xml", `<document><body>`+heading("Food")+`<tbl>`+row("", "Dish", "Description", "Price")+
			row("", "Soup", "With bread", "£5")+row("<del/>", "Stew", "Gone", "£8")+`</tbl>`+heading("Drinks")+
			`<p><pPr><numPr><ilvl val="0"/></numPr></pPr>`+run("Flat wh")+run("ite")+`<r><tab/></r><del><r><delText>£2</delText></r></del><ins>`+
			run("£3")+`</ins><r><rPr><vanish/></rPr><t> costs us 40p</t></r></p><p><moveFrom>`+run("Tea £2")+`</moveFrom></p><p><moveTo>`+
			run("Tea £2")+`</moveTo></p></body></document>`))
	assert.Equal(t, []string{"Food|Soup|With bread|£5", "Drinks|Flat white||£3", "Drinks|Tea||£2"}, listed(found.Groups))
	assert.Equal(t, "4 Mill Lane", found.Prose())
}

func rowsIn(sheet spec.Sheet) (rows []string) {
	for _, row := range sheet.Rows {
		rows = append(rows, fmt.Sprint(row.Line, " ", strings.TrimPrefix(model.JSON(row.Values), "null"), row.Problem))
	}
	return rows
}

func TestExcelKeepsEveryValue(t *testing.T) {
	found := read(t, "stock.xlsx", must(os.ReadFile("testdata/stock.xlsx")))
	require.Len(t, found.Sheets, 2)
	stock := rowsIn(found.Sheets[0])
	assert.Equal(t, `7 ["00004","Item “4”",1234.8,"2026-02-04",3,0.3,"15%",false,"5012345678903","2026-03-04T09:30:00"]`, stock[3])
	assert.Contains(t, stock[4], `{"odd":"TBC"}`)
	assert.Equal(t, "10 it is a total of the other rows", stock[6])
	assert.Equal(t, spec.SheetColumn{Name: "Price", Holds: spec.HoldsMoney, Odd: []string{"TBC"}, Unique: true}, found.Sheets[0].Columns[2])
	assert.Equal(t, []string{`2 ["North","Ash Ltd","01584 555019"]`, `3 ["North","Birch Ltd","0207 555 0101"]`}, rowsIn(found.Sheets[1]))
	assert.Equal(t, "Stock list, spring", found.Text)
	assert.Equal(t, []string{"The hidden sheet “Workings” was not read."}, found.Notes)
}

func TestCSVReadsAlikeHoweverItWasSaved(t *testing.T) {
	const commas = "Name,Born,Owes,Code\nZoë,1990-02-13,1200.5,007\n\"Ng, Li\",1985-01-02,3,\n"
	const german = "Members\r\n;;;\r\nName;Born;Owes;Code\r\nZoë;13.02.1990;1.200,50;007\r\nNg, Li;02.01.1985;3,00;\r\n"
	for name, data := range map[string]string{
		"plain": commas, "BOM": "\ufeff" + commas, "Windows-1252": must(charmap.Windows1252.NewEncoder().String(german)),
		"UTF-16": must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(german, ";", "\t"))),
		"US":     "sep=,\nName,Born,Owes,Code\nZoë,2/13/1990,\"1,200.50\",007\n\"Ng, Li\",1/2/1985,3,\n",
	} {
		rows := read(t, "members.CSV", []byte(data)).Sheets[0].Rows
		require.Len(t, rows, 2, name)
		assert.Equal(t, `["Zoë","1990-02-13",1200.5,"007"]["Ng, Li","1985-01-02",3,null]`,
			model.JSON(rows[0].Values)+model.JSON(rows[1].Values), name)
	}
}

func TestWhatReadsInTwoWaysIsNotGuessed(t *testing.T) {
	sheet := read(t, "a.csv", []byte("Day;Weight\n01/02/2027;1.250\n03/04/2027;2\n05/06/2027;3;kg\n")).Sheets[0]
	assert.Equal(t, []string{`2 ["01/02/2027","1.250"]`, `3 ["03/04/2027","2"]`, "4 it has more values than there are columns"}, rowsIn(sheet))
	assert.Equal(t, []string{"01/02/2027", "1.250"}, []string{sheet.Columns[0].Doubt, sheet.Columns[1].Doubt})
}

func TestAModelIsShownFewOfManyRows(t *testing.T) {
	found := read(t, "a.csv", []byte("Name,Price\n"+strings.Repeat("Nail,0.10\n", 10_000)))
	assert.Len(t, found.Sheets[0].Rows, 10_000)
	assert.Less(t, len(model.JSON(found)), 500)
}

func TestASecretIsInNothingThatIsKept(t *testing.T) {
	const secret = "swordfish-4471"
	redact := func(text string) string { return secrets.Hide(text, []string{secret}) }
	for name, text := range map[string]string{
		"a.md": "Tea £2\nCake £3\nPie £4\nwifi " + secret, "a.csv": "Name,Key\nAl," + secret + "\nBo,none\nCy," + secret,
	} {
		found, withheld, err := Read(t.Context(), spec.Upload{Name: name, Data: []byte(text)}, redact)
		require.NoError(t, err)
		assert.True(t, withheld)
		assert.NotContains(t, model.JSON(found.Groups), secrets.Redacted)
		assert.NotContains(t, model.JSON(found)+model.JSON(found.Sheets[0].Rows), "fish")
	}
}

func refused(t *testing.T, name string, data []byte, status int, cause string) {
	t.Helper()
	_, _, err := Read(t.Context(), spec.Upload{Name: name, Data: data}, keep)
	var why *refusal.Error
	require.ErrorAs(t, err, &why, name)
	assert.Equal(t, status, why.Status, name)
	assert.Contains(t, why.Reason, cause)
	assert.Contains(t, why.Reason, name)
}

func TestAFileThatCannotBeReadIsRefusedWithAWayOut(t *testing.T) {
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	must(archive.CreateRaw(&zip.FileHeader{Name: "xl/workbook.xml", Method: zip.Deflate, UncompressedSize64: 1 << 40}))
	require.NoError(t, archive.Close())
	workbook := func(change func(*excelize.File) error) []byte {
		file := excelize.NewFile()
		require.NoError(t, change(file))
		return must(file.WriteToBuffer()).Bytes()
	}
	began := time.Now()
	refused(t, "old.doc", []byte("\xd0\xcf\x11\xe0\xa1\xb1"), 415, "save it as .docx")
	refused(t, "export.xls", []byte("<table></table>"), 415, "save it as .xlsx or CSV")
	refused(t, "id_rsa", []byte("text"), 415, "is not a PNG")
	refused(t, "cut.docx", zipOf("word/document.xml", "<document><body>"), 422, "damaged")
	refused(t, "blank.txt", []byte(" \n"), 422, "no text")
	refused(t, "bomb.xlsx", bomb.Bytes(), 413, "unpacks to more than")
	refused(t, "wide.xlsx", workbook(func(f *excelize.File) error { return f.SetCellInt("Sheet1", "XFD9", 1) }), 413, "200 columns")
	refused(t, "long.txt", bytes.Repeat([]byte("word "), MaxTextBytes), 413, "longer than 100 kB")
	refused(t, "long.csv", bytes.Repeat([]byte("a\n"), 2*MaxRows), 413, "50000 rows")
	assert.Less(t, time.Since(began), 20*time.Second)

	refused(t, "scan.pdf", fixture(t, "scan.pdf"), 422, "as a scan does")
	refused(t, "locked.pdf", fixture(t, "locked.pdf"), 422, "locked with a password")
	refused(t, "cut.pdf", fixture(t, "turned.pdf")[:300], 422, "damaged")
}
