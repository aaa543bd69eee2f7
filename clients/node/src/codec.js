// Between plain objects and protobuf's bytes, in the forms that messages.d.ts declares.
import protobuf from 'protobufjs/light.js';

import { SCHEMA } from './schema.js';

const root = protobuf.Root.fromJSON(SCHEMA).resolveAll();

/** @param {string} name Such as "BrowserService". */
export const serviceNamed = (name) => root.lookupService(`retake.v1.${name}`);

/** @type {(type: protobuf.Type, value: object) => Buffer} */
export const encode = (type, value) => Buffer.from(type.encode(toMessage(type, value)).finish());

/** @type {(type: protobuf.Type, bytes: Uint8Array) => any} */
export const decode = (type, bytes) => fromMessage(type, type.decode(bytes));

/**
 * Throws a TypeError for what protobufjs would drop or bend in silence.
 * @type {(type: protobuf.Type, value: any) => object}
 */
function toMessage(type, value) {
  if (type.name === 'Timestamp') {
    const ms = new Date(value).getTime();
    if (Number.isNaN(ms)) throw new TypeError(`${value} is not a date`);
    return { seconds: Math.floor(ms / 1000), nanos: (ms - 1000 * Math.floor(ms / 1000)) * 1e6 };
  }
  if (type.name === 'Struct') return toStruct(value);
  if (typeof value !== 'object' || value === null) throw new TypeError(`a ${type.name} must be an object, not ${value}`);
  const given = Object.entries(value).filter(([, member]) => member !== undefined);
  for (const { oneof } of type.oneofsArray) {
    const chosen = given.map(([name]) => name).filter((name) => oneof.includes(name));
    if (chosen.length > 1) throw new TypeError(`a ${type.name} takes only one of ${chosen.join(' and ')}`);
  }
  const members = given.map(([name, member]) => {
    if (!Object.hasOwn(type.fields, name)) {
      throw new TypeError(`a ${type.name} has no "${name}"; it has ${Object.keys(type.fields).join(', ')}`);
    }
    const field = type.fields[name];
    if (field.repeated && !Array.isArray(member)) throw new TypeError(`${name} must be an array`);
    const convert = toValue.bind(null, field);
    return [name, field.repeated ? member.map(convert) : convert(member)];
  });
  return Object.fromEntries(members);
}

/** @type {(field: protobuf.Field, value: any) => unknown} */
function toValue({ name, type, resolvedType }, value) {
  /** @param {string} wanted */
  const refuse = (wanted) => {
    throw new TypeError(`${name} must be ${wanted}`);
  };
  if (resolvedType instanceof protobuf.Type) return toMessage(resolvedType, value);
  if (resolvedType) {
    const { values } = resolvedType;
    return Object.hasOwn(values, value) ? values[value] : refuse(`one of ${Object.keys(values).slice(1).join(', ')}`);
  }
  if (type === 'bytes') {
    return typeof value === 'string' || value instanceof Uint8Array ? Buffer.from(value) : refuse('text or bytes');
  }
  if (type === 'string') return typeof value === 'string' ? value : refuse('a string');
  if (type === 'bool') return typeof value === 'boolean' ? value : refuse('true or false');
  if (type === 'double') return typeof value === 'number' ? value : refuse('a number');
  const [least, limit] = type.startsWith('u') ? [0, 2 ** 32] : [-(2 ** 31), 2 ** 31];
  const fits = Number.isSafeInteger(value) && value >= least && (value < limit || type.endsWith('64'));
  return fits ? value : refuse(`a whole number from ${least}, and below ${limit}`);
}

/** @type {(object: object) => object} */
function toStruct(object) {
  /** @type {(json: any) => object} */
  const wrap = (json) => {
    if (json === null || json === undefined) return { nullValue: 0 };
    if (Array.isArray(json)) return { listValue: { values: json.map(wrap) } };
    if (typeof json === 'object') return { structValue: toStruct(json) };
    return { [typeof json === 'boolean' ? 'boolValue' : `${typeof json}Value`]: json };
  };
  return { fields: Object.fromEntries(Object.entries(object).map(([key, json]) => [key, wrap(json)])) };
}

/** @type {(struct: any) => object} */
function fromStruct({ fields }) {
  /** @type {(value: any) => unknown} */
  const unwrap = (value) => {
    if (value.kind === 'listValue') return value.listValue.values.map(unwrap);
    if (value.kind === 'structValue') return fromStruct(value.structValue);
    return value.kind === 'nullValue' ? null : value[value.kind];
  };
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, unwrap(value)]));
}

/** @type {(type: protobuf.Type, message: any) => unknown} */
function fromMessage(type, message) {
  if (type.name === 'Timestamp') return new Date(Number(message.seconds) * 1000 + message.nanos / 1e6);
  if (type.name === 'Struct') return fromStruct(message);
  /** @type {Record<string, unknown>} */
  const object = {};
  for (const field of type.fieldsArray) {
    const mayLack = field.partOf || field.resolvedType instanceof protobuf.Type;
    if (field.repeated) object[field.name] = message[field.name].map(fromValue.bind(null, field));
    else if (!mayLack || Object.hasOwn(message, field.name)) object[field.name] = fromValue(field, message[field.name]);
  }
  return object;
}

/** @type {(field: protobuf.Field, value: any) => unknown} */
function fromValue({ type, resolvedType }, value) {
  if (resolvedType instanceof protobuf.Type) return fromMessage(resolvedType, value);
  if (resolvedType) return resolvedType.valuesById[value] ?? 'unspecified';
  if (type === 'bytes') return Buffer.isBuffer(value) ? value : Buffer.from(value);
  return type.endsWith('64') ? Number(value) : value;
}
