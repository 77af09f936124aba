// The keys under which each app saves a rule, for the list's forms.
// What the keys mean is the Workers' business.

/** @typedef {Record<string, any>} Rule */

/**
 * @typedef {object} RuleForm
 * @property {string} app
 * @property {import("./fields.js").Field[]} fields of which the first two are the name and the pattern
 * @property {(rule: Rule) => boolean} isOn
 * @property {(on: boolean, before?: Rule) => Rule} switched gives the keys to set; before is the rule when it was last on
 * @property {(rules: Rule[]) => Rule} fresh makes a rule to follow the others
 * @property {string} [orderKey] holds a rule's place, if the file's order does not
 * @property {string} empty is a file with no rules
 */

/** @type {import("./fields.js").Field[]} */
const depthFields = [
  { key: "minDepth", label: "Minimum depth", type: "number" },
  { key: "maxDepth", label: "Maximum depth", type: "number" },
  { key: "runOnEdit", label: "Run on edit", type: "switch" },
];

/** @type {RuleForm} */
const risu = {
  app: "RisuAI",
  fields: [
    { key: "comment", label: "Name", type: "line" },
    { key: "in", label: "Pattern", type: "code" },
    { key: "out", label: "Replacement", type: "code" },
    { key: "type", label: "Phase", type: "one", choices: [
      ["editinput", "Input"], ["editoutput", "Output"], ["editprocess", "Prompt"], ["editdisplay", "Display"],
      ["edittrans", "Translation"], ["disabled", "Disabled"]] },
    { key: "flag", label: "Flags", type: "line" },
    { key: "ableFlag", label: "Use these flags", type: "switch" },
  ],
  isOn: (rule) => rule.type !== "disabled",
  switched: (on, before) => ({ type: on ? (before?.type ?? "editdisplay") : "disabled" }),
  fresh: () => ({ comment: "New rule", in: "", out: "", type: "editdisplay", ableFlag: false }),
  empty: '{\n  "type": "regex",\n  "data": []\n}\n',
};

/** @type {RuleForm} */
const sillyTavern = {
  app: "SillyTavern",
  fields: [
    { key: "scriptName", label: "Name", type: "line" },
    { key: "findRegex", label: "Pattern", type: "code" },
    { key: "replaceString", label: "Replacement", type: "code" },
    { key: "trimStrings", label: "Trim out, one a line", type: "lines" },
    { key: "placement", label: "Affects", type: "some", choices: [
      [1, "User input"], [2, "AI output"], [3, "Slash commands"], [5, "World info"], [6, "Reasoning"]] },
    { key: "markdownOnly", label: "Display only", type: "switch" },
    { key: "promptOnly", label: "Prompt only", type: "switch" },
    ...depthFields,
    { key: "substituteRegex", label: "Macros in the pattern", type: "one", choices: [[0, "No"], [1, "Raw"], [2, "Escaped"]] },
  ],
  isOn: (rule) => !rule.disabled,
  switched: (on) => ({ disabled: !on }),
  fresh: () => ({
    id: crypto.randomUUID(), scriptName: "New rule", findRegex: "", replaceString: "", trimStrings: [], placement: [2],
    disabled: false, markdownOnly: true, promptOnly: false, runOnEdit: true, substituteRegex: 0, minDepth: null, maxDepth: null,
  }),
  empty: "[]\n",
};

/** @type {RuleForm} */
const vaude = {
  app: "Vaude",
  fields: [
    { key: "label", label: "Name", type: "line" },
    { key: "find", label: "Pattern", type: "code" },
    { key: "replace", label: "Replacement", type: "code" },
    { key: "phases", label: "Phases", type: "some", choices: [["input", "Input"], ["output", "Output"], ["prompt", "Prompt"], ["display", "Display"]] },
    { key: "flags", label: "Flags", type: "line" },
    { key: "useFlags", label: "Use these flags", type: "switch" },
    ...depthFields,
    { key: "firstMatchOnly", label: "First match only", type: "switch" },
  ],
  isOn: (rule) => rule.enabled !== false,
  switched: (enabled) => ({ enabled }),
  fresh: (rules) => ({
    id: crypto.randomUUID(), label: "New rule", find: "", flags: "g", replace: "", phases: ["display"], enabled: true,
    sortOrder: Math.max(-1, ...rules.map((rule) => Number(rule.sortOrder) || 0)) + 1,
  }),
  orderKey: "sortOrder",
  empty: '{\n  "schemaVersion": "1",\n  "kind": "regex",\n  "id": "rules",\n  "body": {\n    "name": "Rules",\n    "rules": []\n  }\n}\n',
};

export const ruleForms = [risu, sillyTavern, vaude];

/**
 * Finds the rules of a rules file. The path is undefined if the file is one bare rule.
 * @param {string} text
 * @returns {{form: RuleForm, rules: Rule[], path?: string[]} | undefined}
 */
export function findRules(text) {
  const root = JSON.parse(text.trimStart());
  const path = [[], ["data"], ["body", "rules"]].find((steps) => Array.isArray(steps.reduce((value, key) => value?.[key], root)));
  /** @type {unknown[]} */
  const rules = path ? path.reduce((value, key) => value[key], root) : [root];
  if (!rules.every((rule) => rule instanceof Object && !Array.isArray(rule))) return undefined;
  const typed = /** @type {Rule[]} */ (rules);
  const byKeys = ruleForms.find(({ fields }) => typed.some((rule) => fields[1].key in rule));
  const form = byKeys ?? (path && [sillyTavern, risu, vaude][path.length]);
  return form && { form, rules: typed, path };
}
