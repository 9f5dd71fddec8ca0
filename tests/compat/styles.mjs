// The properties, values, units, selectors and at-rules that style sheets use.
import { readFileSync } from "node:fs";

import { generate, parse, walk } from "css-tree";

import { complaints, partsOf, tables } from "./support.mjs";

const { properties, selectors, types } = tables.css;
const FUNCTIONS = Object.fromEntries([...partsOf(types.color), ...Object.entries(types)]);

// These do nothing on a touch screen, or only change a colour, so a browser may ignore them.
const HARMLESS = ["cursor", "accent-color", "forced-color-adjust", "print-color-adjust", "user-select"];

const isGrid = (block) =>
  block.children.some((node) => node.property === "display" && generate(node.value).includes("grid"));

/** A grid had gaps long before a flex box did, so a rule with a gap must itself say that it is a grid. */
function propertyUse({ property }, block) {
  if (/^(row-|column-)?gap$/.test(property) && !isGrid(block))
    return { name: `${property} without display: grid`, feature: properties.gap.flex_context };
  return { name: property, feature: properties[property] };
}

function useAt(node, { declaration, block, rule }) {
  if (HARMLESS.includes((declaration ?? node).property)) return undefined;
  switch (node.type) {
    case "Declaration":
      return propertyUse(node, block);
    case "Identifier":
      // The tables date these two by their arrival in flex boxes.
      if (["start", "end"].includes(node.name) && isGrid(block)) return undefined;
      return { name: node.name, feature: properties[declaration?.property]?.[node.name] };
    case "Function":
      return { name: `${node.name}()`, feature: FUNCTIONS[node.name] };
    case "Dimension":
      if (/^[dsl]v/.test(node.unit))
        return { name: node.unit, feature: types.length.viewport_percentage_units_dynamic };
      return { name: node.unit, feature: types.length[node.unit] };
    case "PseudoClassSelector":
    case "PseudoElementSelector":
      return { name: `:${node.name}`, feature: selectors[node.name] };
    case "Atrule":
      return { name: `@${node.name}`, feature: tables.css["at-rules"][node.name] };
    case "FeatureRange":
      return { name: "a range in a media query", feature: tables.css["at-rules"].media.range_syntax };
    case "Rule":
    case "NestingSelector":
      return rule && rule !== node ? { name: "a nested rule", feature: selectors.nesting } : undefined;
  }
}

export const checkStyles = (paths) =>
  paths.flatMap((path) => {
    const text = readFileSync(path, "utf8");
    const uses = [];
    walk(parse(text, { positions: true, parseCustomProperty: true }), function (node) {
      const use = useAt(node, this);
      if (use) uses.push({ ...use, line: node.loc.start.line });
    });
    return complaints(path, text, uses);
  });
