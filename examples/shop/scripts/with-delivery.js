// Adds express delivery to the total that the flow has copied, such as "€6.50".
const teas = Number(maestro.copiedText.replace("€", ""));
output.total = "€" + (teas + 4.9).toFixed(2);
