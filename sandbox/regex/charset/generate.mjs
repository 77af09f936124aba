// Prints unicode.txt. Run it with a Node whose Unicode version is the data's, from a folder with:
//   npm install regenerate-unicode-properties@10.2.2 unicode-property-aliases-ecmascript@2 unicode-property-value-aliases-ecmascript@2

import { createRequire } from "node:module";
import process from "node:process";

const require = createRequire(`${process.cwd()}/`);
const data = "regenerate-unicode-properties";
/** @type {string} */
const version = require(`${data}/unicode-version.js`);
if (!version.startsWith(`${process.versions.unicode}.`)) throw new Error(`this Node lacks Unicode ${version}`);

/** @type {Map<string, string>} */
const binaryAliases = require("unicode-property-aliases-ecmascript");
/** @type {Map<string, Map<string, string>>} */
const valueAliases = require("unicode-property-value-aliases-ecmascript");
/** @type {Map<string, string[]>} */
const properties = require(data);

/** @param {string} text */
const points = (text) => [...text].map((c) => c.codePointAt(0) ?? 0);
/** @param {number[]} numbers */
const steps = (numbers) => numbers.map((n, i) => (n - (numbers[i - 1] ?? 0)).toString(36)).join(" ");
/** @param {number[]} members in order */
const bounds = (members) =>
  members.flatMap((c, i) => [...(members[i - 1] === c - 1 ? [] : [c]), ...(members[i + 1] === c + 1 ? [] : [c + 1])]);

/** @param {string[]} names @param {string[]} lists */
const print = (names, lists) => process.stdout.write(`|${[...new Set(names)].join("|")}|\t${lists.join(",")}\n`);

process.stdout.write(`# Unicode ${version}, from generate.mjs. Data © Unicode, Inc., under https://www.unicode.org/license.txt\n`);

// Characters that match each other are found by asking the engine itself.
const cased = Array.from({ length: 0x20000 }, (_, c) => String.fromCodePoint(c)).filter((c) => /[\p{CWCM}\p{CWCF}]/u.test(c));
for (const flags of ["i", "iu"]) {
  const pool = cased.filter((c) => flags === "iu" || c.length === 1);
  const text = pool.join("");
  const orbits = new Set(pool.map((c) => text.match(new RegExp(c, `g${flags}`))?.join("") ?? c));
  print([`case ${flags}`], [...orbits].map(points).filter((orbit) => orbit.length > 1).map(steps));
}

/** @type {Record<string, string>} */
const prefixes = { General_Category: "gc=", Script: "sc=", Script_Extensions: "scx=", Binary_Property: "", Property_of_Strings: "v " };
for (const [kind, names] of properties) {
  for (const name of names.filter((n) => n !== "RGI_Emoji")) {
    const aliases = [...(valueAliases.get(kind) ?? binaryAliases)].filter(([, to]) => to === name).map(([from]) => from);
    const { characters, strings = [] } = require(`${data}/${kind}/${name}.js`);
    print([name, ...aliases].map((n) => prefixes[kind] + n), [bounds(characters.toArray()), ...strings.map(points)].map(steps));
  }
}
