// The built-ins, DOM APIs and elements that scripts use. TypeScript says whose member a name is, so that an array's
// `at` is told from a variable of that name. Syntax is left to ESLint.
import ts from "typescript";

import { complaints, partsOf, tables } from "./support.mjs";

const { builtins } = tables.javascript;
const INTERFACES = { ...tables.api, ...builtins, ...builtins.Intl, ReadonlyArray: builtins.Array };

const isFromLibrary = (symbol) =>
  symbol?.declarations?.some((declaration) => /\/lib\.[\w.]+\.d\.ts$/.test(declaration.getSourceFile().fileName));

/** The names of a type and of all that it extends; those of `typeof Object` are ["Object"]. */
function lineage(type) {
  if (type.isUnionOrIntersection()) return type.types.flatMap(lineage);
  const bases = (type.target ?? type).getBaseTypes() ?? [];
  return [type.symbol?.name.replace(/Constructor$/, ""), ...bases.flatMap(lineage)];
}

function memberFeature(checker, { expression, name }) {
  const type = checker.getApparentType(checker.getTypeAtLocation(expression).getNonNullableType());
  const isUntyped = type.flags & ts.TypeFlags.Any;
  if (!isUntyped && !isFromLibrary(checker.getSymbolAtLocation(name))) return undefined;
  if (expression.getText() === "globalThis") return globalFeature(name.text);
  // What comes from JSON has no type, and its methods are those of arrays and strings.
  if (isUntyped) return ts.isCallExpression(name.parent.parent) ? builtins.Array[name.text] : undefined;
  const asStatic = INTERFACES[expression.getText().split(".").pop()]?.[`${name.text}_static`];
  if (asStatic) return asStatic;
  const owners = [expression.getText(), ...lineage(type)];
  const isTyped = owners.some((owner) => /^(Ui|I|Float)\w*\d+Array$/.test(owner));
  return [...owners, isTyped && "TypedArray"]
    .map((owner) => INTERFACES[owner]?.[name.text])
    .find((feature) => feature?.__compat);
}

const globalFeature = (name) => builtins[name] ?? tables.api[name] ?? tables.api.Window[name];

function featureOf(checker, node) {
  if (ts.isPropertyAccessExpression(node)) return memberFeature(checker, node);
  if (!ts.isIdentifier(node) || node.parent.name === node) return undefined;
  return isFromLibrary(checker.getSymbolAtLocation(node)) ? globalFeature(node.text) : undefined;
}

/** The options of a call, such as `signal` in addEventListener(type, listener, { signal }). */
function optionUses(checker, call) {
  const isDateFormat = /\.toLocale\w*String$/.test(call.expression.getText());
  const parts = partsOf(isDateFormat ? builtins.Intl.DateTimeFormat : featureOf(checker, call.expression));
  const names = (call.arguments ?? [])
    .filter(ts.isObjectLiteralExpression)
    .flatMap(({ properties }) => properties.map(({ name }) => name?.text));
  return names.flatMap((name) =>
    parts
      .filter(([part]) => part === `options_${name}_parameter`)
      .map(([, feature]) => ({ name: `the option ${name}`, feature })),
  );
}

function elementUses({ expression, arguments: given }) {
  const tag = given?.[0]?.text;
  const makesElement = /^(el|document\.createElement)$/.test(expression.getText());
  return makesElement ? [{ name: `<${tag}>`, feature: tables.html.elements[tag] }] : [];
}

function usesAt(checker, node) {
  if (ts.isCallOrNewExpression(node)) return [...optionUses(checker, node), ...elementUses(node)];
  if (ts.isRegularExpressionLiteral(node) && /\(\?<[=!]/.test(node.text))
    return [{ name: "a lookbehind", feature: tables.javascript.regular_expressions.lookbehind_assertion }];
  const feature = featureOf(checker, node);
  return feature ? [{ name: (node.name ?? node).text, feature }] : [];
}

export function checkScripts(paths) {
  const options = { allowJs: true, checkJs: true, strict: true, types: [], target: ts.ScriptTarget.ESNext };
  const program = ts.createProgram(paths, options);
  const checker = program.getTypeChecker();
  return paths.flatMap((path) => {
    const file = program.getSourceFile(path);
    const uses = [];
    const visit = (node) => {
      const line = file.getLineAndCharacterOfPosition((node.name ?? node).getStart()).line + 1;
      uses.push(...usesAt(checker, node).map((use) => ({ ...use, line })));
      ts.forEachChild(node, visit);
    };
    visit(file);
    return complaints(path, file.text, uses);
  });
}
