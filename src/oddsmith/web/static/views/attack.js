import { filled } from "../api.js";
import { choice, editor, textInput } from "../controls.js";
import { button, group, row, stack } from "../dom.js";
import { shaped } from "../link.js";

const RULES = { "": "D&D 2024, or the file's", "5e-2014": "D&D 2014", "5e-2024": "D&D 2024", pf2e: "Pathfinder 2e", plain: "Plain d20" };
const ROLLS = { "": "Normal", advantage: "Advantage", disadvantage: "Disadvantage" };
const BUILD = { asFile: false, file: "", name: "", bonus: "", damage: "", times: "", critRange: "", roll: "", features: "" };

const PLAIN_SWING = { name: "Plain swing", bonus: "7", damage: "2d6+4", times: "2" };

const PALADIN = `name = "Paladin"
rounds = 3

[[attack]]
bonus = 7
damage = "1d8+6 slashing"
times = 2

[[rider]]
name = "divine smite"
damage = "2d8 radiant"
per_turn = 1
per_fight = 2
spend = "best"`;

const FIREBALL = `name = "Fireball"

[[attack]]
dc = 15
damage = "8d6 fire"

[target]
count = 4
save_bonus = 2`;

function attackOf({ bonus, damage, times, critRange, roll, features }) {
  const listed = features.split(",").map((each) => each.trim()).filter(Boolean);
  return filled({ bonus, damage, times, crit_range: critRange.replace(/\s*[-–]\s*20$/, ""), features: listed.length > 0 && listed, ...(roll && { [roll]: true }) });
}

function asFile(build) {
  const line = ([key, value]) => `${key} = ${/^\d+$/.test(value) ? value : JSON.stringify(value)}`;
  return [`name = ${JSON.stringify(build.name)}`, "", "[[attack]]", ...Object.entries(attackOf(build)).map(line)].join("\n");
}

function buildForm(build, index, state, page) {
  const field = `turns.${index}`;
  const swap = () => {
    build.file = build.asFile ? "" : asFile(build);
    build.asFile = !build.asFile;
  };
  const inputs = build.asFile
    ? [editor(`Turn file ${index + 1}`, build, "file", field)]
    : [
        row(textInput("Name", build, "name", { wide: true }), textInput("To hit", build, "bonus"), textInput("Attacks", build, "times", { placeholder: "1" })),
        row(textInput("Damage", build, "damage", { wide: true }), textInput("Crits from", build, "critRange", { placeholder: "20" }), choice("Roll", build, "roll", ROLLS)),
        textInput("Features, with commas between", build, "features", { placeholder: "bless, savage attacker, sneak attack 3d6" }),
      ];
  const buttons = row(
    button(build.asFile ? "Discard the file for the short form" : "Edit as a turn file", () => page.replace(swap), { className: "small" }),
    state.builds.length > 1 && button("Remove", () => page.replace(() => state.builds.splice(index, 1)), { className: "small" }),
  );
  const whole = group(`Build ${index + 1}`, inputs, buttons);
  if (!build.asFile) whole.dataset.field = field;
  return whole;
}

export default {
  title: "Attack",
  blank: { builds: [BUILD], ac: "", hp: "", across: "", rules: "" },
  examples: {
    "Great Weapon Master": {
      builds: [
        PLAIN_SWING,
        { ...PLAIN_SWING, name: "Power attack", features: "great weapon master" },
      ],
      ac: "15", hp: "52", across: "10..22", rules: "5e-2014",
    },
    "Rogue and paladin": {
      builds: [{ name: "Rogue", bonus: "7", damage: "1d8+4", roll: "advantage", features: "sneak attack 3d6" }, { asFile: true, file: PALADIN }],
      ac: "15", hp: "52", across: "10..22",
    },
    Pathfinder: {
      builds: [
        { name: "Rapier", bonus: "9", damage: "1d6+4", times: "3", features: "deadly d8" },
        { name: "Shortsword", bonus: "9", damage: "1d6+4", times: "3", features: "agile" },
      ],
      ac: "17", hp: "30", across: "12..24", rules: "pf2e",
    },
    Fireball: { builds: [{ asFile: true, file: FIREBALL }], hp: "27" },
  },

  form(state, page) {
    const add = () => state.builds.push({ ...shaped(state.builds.findLast((build) => !build.asFile) ?? PLAIN_SWING, BUILD), name: `Build ${state.builds.length + 1}` });
    return stack(
      state.builds.map((build, index) => buildForm(build, index, state, page)),
      row(button("Add a build", () => page.change(add))),
      group(
        "Target",
        row(textInput("AC", state, "ac", { "data-field": "ac" }), textInput("HP", state, "hp", { "data-field": "hp" }), textInput("Compare across AC", state, "across", { wide: true, placeholder: "10..25" })),
        choice("Rules", state, "rules", RULES),
      ),
    );
  },

  requests({ builds, ac, hp, across, rules }) {
    const turns = builds.map((build, index) => (build.asFile ? build.file : { name: build.name || `Build ${index + 1}`, attack: attackOf(build) }));
    const at = (armor, csv) => ({ route: "attack", body: { turns, ...filled({ ac: armor, hp, rules }) }, csv });
    return [across && at(across, "the means by AC"), (ac || !across) && at(ac, "the damage")].filter(Boolean);
  },
};
