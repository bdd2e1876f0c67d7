// A file that is named after its symbol, such as AAPL.csv or 0700.HK.csv, fills in the symbol. The preview then shows it.
const { file, symbol } = document.getElementById("import").elements;
let guess = "";

file.addEventListener("input", () => {
  if (symbol.value !== guess) return; // typed by the user
  guess = file.files[0]?.name.match(/^(\^?[A-Z\d]{1,6}(?:[-.=][A-Z]{1,4})?)(?: \(\d+\))?\.[a-z]+$/)?.[1] ?? "";
  symbol.value = guess;
});
