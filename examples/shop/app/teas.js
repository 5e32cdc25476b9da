// Each kind has a colour, a way of brewing, and teas: name, price in cents, tasting notes.
const kinds = {
  Black: { hue: 18, minutes: 4, degrees: 95, teas: [
    ["Assam Gold", 720, "Malt and honey"], ["Earl Grey", 650, "Bergamot"], ["Darjeeling", 980, "Muscat grape"],
    ["Ceylon", 590, "Citrus and spice"], ["Keemun", 840, "Cocoa and orchid"], ["Lapsang", 760, "Pine smoke"],
    ["Yunnan Tips", 910, "Sweet potato"], ["Breakfast Blend", 540, "Bold and brisk"]] },
  Green: { hue: 105, minutes: 2, degrees: 75, teas: [
    ["Sencha", 780, "Fresh grass"], ["Dragon Well", 1120, "Chestnut"], ["Jasmine Pearls", 1240, "Night blossom"],
    ["Gunpowder", 520, "Lightly smoky"], ["Genmaicha", 640, "Toasted rice"], ["Gyokuro", 1850, "Deep umami"],
    ["Hojicha", 690, "Caramel"], ["Mao Feng", 870, "Apricot"]] },
  Oolong: { hue: 40, minutes: 3, degrees: 90, teas: [
    ["Iron Goddess", 1040, "Lilac and butter"], ["Big Red Robe", 1590, "Warm stone"], ["Milk Oolong", 960, "Cream"],
    ["Dong Ding", 1110, "Roasted nuts"], ["Phoenix", 1380, "Lychee"], ["Baozhong", 990, "Lily"],
    ["High Mountain", 1460, "Sugar cane"], ["Four Seasons", 730, "Gardenia"]] },
  White: { hue: 190, minutes: 5, degrees: 80, teas: [
    ["Silver Needle", 1690, "Melon and hay"], ["White Peony", 940, "Pear"], ["Moonlight", 1080, "Dried fig"],
    ["Jasmine Silver", 1420, "Soft petals"], ["Shou Mei", 680, "Dates"], ["Snow Bud", 1210, "Cucumber"],
    ["Gong Mei", 790, "Brown sugar"], ["Wild Buds", 1150, "Pine and lemon"]] },
  Herbal: { hue: 335, minutes: 6, degrees: 100, teas: [
    ["Camomile", 450, "Apple"], ["Peppermint", 420, "Cool and clean"], ["Rooibos", 480, "Vanilla"],
    ["Hibiscus", 460, "Cranberry"], ["Lemon Verbena", 530, "Sherbet"], ["Ginger Root", 490, "Fiery"],
    ["Linden", 560, "Honey"], ["Winter Spice", 620, "Clove and orange"]] },
};

const teas = Object.entries(kinds).flatMap(([kind, { teas, hue, minutes, degrees }]) =>
  teas.map(([name, cents, notes], i) => ({ name, cents, notes, kind, minutes, degrees, hue: hue + ((i * 5) % 8) * 4 - 10 })));
