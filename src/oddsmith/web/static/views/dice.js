import { filled } from "../api.js";
import { choice, editor } from "../controls.js";
import { button, el, onEnter, remark, row, stack } from "../dom.js";

const DIALECTS = { "": "Work it out", roll20: "Roll20", foundry: "Foundry", avrae: "Avrae" };
const SHOWN = { normal: "Exactly", "at-least": "At least", "at-most": "At most", transposed: "Transposed", summary: "Summary" };

const ACTION_ROLL = `\\ 0 fails, 1 is a partial success, 2 a success, 3 is two sixes \\
function: action ROLL:s {
  if 2@ROLL = 6 { result: 3 }
  result: (1@ROLL >= 4) + (1@ROLL = 6)
}
loop N over {1..5} {
  output [action Nd6] named "[N]d6"
}`;

const box = ({ text, dialect }) => ({ text, ...filled({ dialect }) });

export default {
  title: "Dice",
  blank: { text: "", dialect: "", view: "normal" },
  examples: {
    "Ability scores": { text: "4d6kh3\n3d6\n2d6 + 6" },
    Advantage: { text: "2d20kh1\n1d20 + 3\n2d20kl1", view: "at-least" },
    "Exploding dice": { text: "max(1d8!, 1d6!)\nmax(1d6!, 1d6!)", view: "at-least" },
    Successes: { text: "8d10cs>=8\n6d10cs>=7" },
    "AnyDice program": { text: ACTION_ROLL, view: "transposed" },
  },

  form(state, page) {
    const roll = () => page.aside("roll-each", box(state));
    const text = editor("Rolls, or an AnyDice program", state, "text", "text", "4d6kh3");
    onEnter(text, (event) => (event.ctrlKey || event.metaKey) && roll());
    const views = Object.entries(SHOWN).map(([view, title]) =>
      button(title, () => page.change(() => (state.view = view)), { className: "small", "aria-pressed": String(state.view === view) }),
    );
    return stack(
      remark("A roll to a line, or an AnyDice program."),
      text,
      el("div", { className: "row", role: "group", "aria-label": "Show" }, views),
      row(choice("Dialect", state, "dialect", DIALECTS), button("Roll", roll, { className: "main", title: "Ctrl+Enter" })),
    );
  },

  requests: (state) => [{ route: "odds", body: { ...box(state), view: state.view }, csv: "every chance" }],

  /** A button for each reading of an ambiguous roll. */
  remedies: ({ meanings = [], line }, state, page) =>
    meanings.filter(({ spelling, dialects }) => spelling || dialects.length).map(({ words, spelling, dialects }) => {
      const who = dialects.map((name) => DIALECTS[name]).join(" and ") || "Otherwise";
      const adopt = () => {
        const lines = state.text.split("\n");
        const [comment] = lines[line - 1].match(/\s#.*|$/);
        if (spelling) state.text = lines.with(line - 1, spelling + comment).join("\n");
        else [state.dialect] = dialects;
      };
      return button(`${who}: ${words}`, () => page.replace(adopt));
    }),
};
