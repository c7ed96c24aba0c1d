import { choice, slider, textInput, tick } from "../controls.js";
import { button, group, row, stack } from "../dom.js";

const RULES = { exchange: "Exchange: accuracy, crit and dodge", "5e-2024": "D&D 2024", "5e-2014": "D&D 2014", pf2e: "Pathfinder 2e" };
const FIGHTER = {
  name: "", hp: "10", strength: "10", accuracy: "80", crit: "20", dodge: "50", guard: false,
  ac: "15", initiative: "0", bonus: "5", dice: "1d8", damage: "3", times: "1", regeneration: "0",
};

// Dice alone, with no number added: balancing the damage gives its whole flat part.
const DICE = Object.fromEntries([1, 2, 3, 4].flatMap((count) => [4, 6, 8, 10, 12].map((sides) => Array(2).fill(`${count}d${sides}`))));

// Each stat's title, and its slider's ends.
const EXCHANGE_STATS = { hp: ["HP", 1, 100], strength: ["Strength", 0, 50], accuracy: ["Accuracy %", 0, 100], crit: ["Crit %", 0, 100], dodge: ["Dodge %", 0, 100] };
const D20_STATS = {
  hp: ["HP", 1, 200], ac: ["AC", 5, 30], bonus: ["To hit", -2, 20], damage: ["Damage bonus", -5, 20],
  initiative: ["Initiative", -5, 15], regeneration: ["Regeneration", 0, 20],
};

const nameOf = (fighter, index) => fighter.name.trim() || `Fighter ${index + 1}`;

function duelOf({ rules, fighters }) {
  const described = fighters.map((fighter, index) => {
    const { hp, strength, accuracy, crit, dodge, guard, ac, initiative, regeneration, bonus, dice, damage, times } = fighter;
    const name = nameOf(fighter, index);
    if (rules === "exchange") return { name, hp, strength, accuracy, crit, dodge, guard };
    return { name, hp, ac, initiative, regeneration, attack: { bonus, times, damage: `${dice} + (${damage})` } };
  });
  return { rules, fighter: described };
}

function fighterForm(fighter, index, state, page) {
  const isExchange = state.rules === "exchange";
  const sliders = Object.entries(isExchange ? EXCHANGE_STATS : D20_STATS).map(([stat, [title, min, max]]) => {
    const fullTitle = `Fighter ${index + 1} ${title}`;
    const balance = () =>
      page.aside("duel", { duel: duelOf(state), balance: `${nameOf(fighter, index)}.${stat}` }, ({ balance }) => balance.reached && (fighter[stat] = String(balance.value)));
    return slider(title, fullTitle, fighter, stat, min, max, button("Balance", balance, { className: "small", "aria-label": `Balance ${fullTitle}` }));
  });
  const name = textInput("Name", fighter, "name", { wide: true });
  const top = isExchange ? row(name, tick("Guards", fighter, "guard")) : row(name, choice("Dice", fighter, "dice", DICE, false), textInput("Attacks", fighter, "times"));
  return group(`Fighter ${index + 1}`, top, sliders);
}

export default {
  title: "Duel",
  blank: { rules: "exchange", fighters: [FIGHTER] },
  examples: {
    "Ayla and Bram": { fighters: [{ name: "Ayla" }, { name: "Bram", accuracy: "82" }] },
    "Knight and thief": {
      fighters: [
        { name: "Knight", hp: "40", strength: "9", accuracy: "85", crit: "5", dodge: "5", guard: true },
        { name: "Thief", hp: "25", strength: "8", accuracy: "95", crit: "25", dodge: "45" },
      ],
    },
    "Duelist and troll": {
      rules: "5e-2024",
      fighters: [
        { name: "Duelist", hp: "52", ac: "18", initiative: "4", bonus: "7", damage: "6", times: "2" },
        { name: "Troll", hp: "60", initiative: "1", regeneration: "5", bonus: "7", dice: "2d6", damage: "4", times: "2" },
      ],
    },
  },

  form(state, page) {
    const rules = choice("Rules", state, "rules", RULES);
    rules.onchange = () => page.change(() => {});
    const aside = (question) => page.aside("duel", { duel: duelOf(state), ...question });
    return stack(
      rules,
      state.fighters.map((fighter, index) => fighterForm(fighter, index, state, page)),
      row(
        button("Replay a fight", () => aside({ replay: crypto.getRandomValues(new Uint16Array(1))[0] }), { className: "main" }),
        button("What is each stat worth?", () => aside({ sensitivity: true })),
      ),
    );
  },

  requests: (state) => [{ route: "duel", body: { duel: duelOf(state) }, csv: "lengths and HP left" }],
};
