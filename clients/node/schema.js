// Reads proto/, and writes it as the client needs it: as data for protobufjs, and as TypeScript.
import path from 'node:path';

import protobuf from 'protobufjs';

/** @type {Record<string, [reply: string, request: string]>} */
const TYPES = {
  string: ['string', 'string'],
  bool: ['boolean', 'boolean'],
  bytes: ['Uint8Array', 'Uint8Array | string'],
  'google.protobuf.Timestamp': ['Date', 'Date | string'],
  'google.protobuf.Struct': ['object', 'object'],
};

/**
 * An enum's values lose their prefix and their capitals, so BUTTON_RIGHT is "right". A field takes its JSON name.
 * @param {string} folder
 */
export function readSchema(folder) {
  const root = new protobuf.Root();
  root.resolvePath = (origin, target) => (target.startsWith('google/') ? target : path.join(folder, target));
  root.loadSync(['retake/v1/browser_service.proto', 'retake/v1/replay_service.proto'], { alternateCommentMode: true });
  const schema = /** @type {any} */ (root.toJSON({ keepComments: true }));
  for (const entry of Object.values(schema.nested.retake.nested.v1.nested)) {
    if (entry.values) {
      const prefix = Object.keys(entry.values)[0].replace(/UNSPECIFIED$/, '');
      const renamed = Object.entries(entry.values).map(([name, id]) => [name.slice(prefix.length).toLowerCase(), id]);
      entry.values = Object.fromEntries(renamed);
      delete entry.comments;
    }
    for (const [name, field] of Object.entries(entry.fields ?? {})) {
      const jsonName = field.options?.json_name;
      if (!jsonName) continue;
      delete entry.fields[name];
      entry.fields[jsonName] = field;
      for (const group of Object.values(entry.oneofs ?? {})) {
        group.oneof = group.oneof.map((/** @type {string} */ member) => (member === name ? jsonName : member));
      }
    }
  }
  return schema;
}

/** @type {(comment: string | null, indent?: string) => string} */
const jsdoc = (comment, indent = '') =>
  comment ? `${indent}/** ${comment.replaceAll('*/', '*\\/').replaceAll('\n', ' ')} */\n` : '';

/**
 * For each message, `Name` as a reply has it and `NameInit` as a request takes it; and `Calls`, by their names.
 * @param {any} schema
 */
export function declareMessages(schema) {
  const entries = schema.nested.retake.nested.v1.nested;
  const declarations = [];
  const calls = [];
  for (const [name, { comment, values, fields, oneofs = {}, methods }] of Object.entries(entries)) {
    if (values) {
      const words = Object.keys(values).map((value) => `'${value}'`);
      declarations.push(`${jsdoc(comment)}export type ${name} = ${words.join(' | ')};`);
    }
    for (const [method, { requestType, requestStream, responseType }] of Object.entries(methods ?? {})) {
      if (!requestStream) calls.push(`  '${name}/${method}': { request: ${requestType}Init; reply: ${responseType} };\n`);
    }
    if (!fields) continue;
    const alternatives = Object.values(oneofs).flatMap(({ oneof }) => oneof);
    for (const isRequest of [false, true]) {
      const suffix = isRequest ? 'Init' : '';
      const members = Object.entries(fields).map(([member, field]) => {
        const isMessage = field.type.includes('.') || entries[field.type]?.fields;
        const named = entries[field.type] && `${field.type}${isMessage ? suffix : ''}`;
        const type = TYPES[field.type]?.[Number(isRequest)] ?? named ?? 'number';
        const isList = field.rule === 'repeated';
        const mayLack = isRequest || (!isList && (isMessage || alternatives.includes(member)));
        return `${jsdoc(field.comment, '  ')}  ${member}${mayLack ? '?' : ''}: ${isList ? `Array<${type}>` : type};\n`;
      });
      declarations.push(`${jsdoc(comment)}export interface ${name}${suffix} {\n${members.join('')}}`);
    }
  }
  return `${declarations.join('\n\n')}\n\nexport interface Calls {\n${calls.join('')}}\n`;
}
