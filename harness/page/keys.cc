#include "harness/page/keys.h"

#include <algorithm>
#include <optional>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

namespace retake {
namespace {

struct SymbolKey {
  char plain;
  char shifted;
  const char* code;
  int key_code;
  // xdotool's names for its two symbols.
  const char* plain_name;
  const char* shifted_name;
};

constexpr SymbolKey kSymbolKeys[] = {
    {' ', ' ', "Space", 32, "space", "spacebar"},
    {'0', ')', "Digit0", 48, "", "parenright"},
    {'1', '!', "Digit1", 49, "", "exclam"},
    {'2', '@', "Digit2", 50, "", "at"},
    {'3', '#', "Digit3", 51, "", "numbersign"},
    {'4', '$', "Digit4", 52, "", "dollar"},
    {'5', '%', "Digit5", 53, "", "percent"},
    {'6', '^', "Digit6", 54, "", "asciicircum"},
    {'7', '&', "Digit7", 55, "", "ampersand"},
    {'8', '*', "Digit8", 56, "", "asterisk"},
    {'9', '(', "Digit9", 57, "", "parenleft"},
    {';', ':', "Semicolon", 186, "", "colon"},
    {'=', '+', "Equal", 187, "equals", "plus"},
    {',', '<', "Comma", 188, "", "less"},
    {'-', '_', "Minus", 189, "dash", "underscore"},
    {'.', '>', "Period", 190, "dot", "greater"},
    {'/', '?', "Slash", 191, "", "question"},
    {'`', '~', "Backquote", 192, "grave", "asciitilde"},
    {'[', '{', "BracketLeft", 219, "", "braceleft"},
    {'\\', '|', "Backslash", 220, "", "bar"},
    {']', '}', "BracketRight", 221, "", "braceright"},
    {'\'', '"', "Quote", 222, "apostrophe", "quotedbl"},
};

struct NamedKey {
  const char* key;
  int key_code;
  // Its other names, in lower case and without underscores.
  const char* names;
  int modifier = 0;
};

constexpr NamedKey kNamedKeys[] = {
    {"Backspace", 8, "back"},
    {"Tab", 9, ""},
    {"Enter", 13, "return"},
    {"Shift", 16, "shiftl shiftr shiftleft shiftright", kShift},
    {"Control", 17, "ctrl controll controlr controlleft controlright controlormeta", kControl},
    {"Alt", 18, "option altl altr altleft altright", kAlt},
    {"Meta", 91, "cmd command super win windows superl superr metal metar metaleft metaright", kMeta},
    {"Pause", 19, ""},
    {"CapsLock", 20, ""},
    {"Escape", 27, "esc"},
    {"PageUp", 33, "prior pgup"},
    {"PageDown", 34, "next pgdn pgdown"},
    {"End", 35, ""},
    {"Home", 36, ""},
    {"ArrowLeft", 37, "left leftarrow"},
    {"ArrowUp", 38, "up uparrow"},
    {"ArrowRight", 39, "right rightarrow"},
    {"ArrowDown", 40, "down downarrow"},
    {"PrintScreen", 44, "print"},
    {"Insert", 45, "ins"},
    {"Delete", 46, "del"},
    {"ContextMenu", 93, "menu"},
    {"NumLock", 144, ""},
    {"ScrollLock", 145, ""},
};

struct KeypadKey {
  const char* name;
  char symbol;
  int key_code;
};

constexpr KeypadKey kKeypadKeys[] = {{"Multiply", '*', 106}, {"Add", '+', 107},    {"Subtract", '-', 109},
                                     {"Decimal", '.', 110},  {"Divide", '/', 111}, {"Enter", '\r', 13}};

Key KeyForSymbol(char symbol) { return KeyFor({static_cast<char32_t>(symbol), {&symbol, 1}}); }

// `name` comes after "Numpad".
std::optional<Key> FindKeypadKey(absl::string_view name) {
  const auto on_keypad = [](absl::string_view code, char symbol, int key_code) {
    Key key = KeyForSymbol(symbol);
    return Key{key.key, absl::StrCat("Numpad", code), key_code, key.text, 0, false, kKeypadKey};
  };
  if (name.size() == 1 && absl::ascii_isdigit(name[0])) return on_keypad(name, name[0], 96 + name[0] - '0');
  for (const KeypadKey& key : kKeypadKeys) {
    if (absl::EqualsIgnoreCase(name, key.name)) return on_keypad(key.name, key.symbol, key.key_code);
  }
  return std::nullopt;
}

// `name` is one of the key's names, and may tell its side.
Key ModifierKey(const NamedKey& named, absl::string_view name) {
  const bool right = absl::EndsWith(name, "right") || (absl::EndsWith(name, "r") && name != "super");
  const int key_code = named.key_code + static_cast<int>(right && named.modifier == kMeta);
  return {named.key,
          absl::StrCat(named.key, right ? "Right" : "Left"),
          key_code,
          "",
          named.modifier,
          false,
          right ? kRightKey : kLeftKey};
}

std::optional<Key> FindKey(absl::string_view written) {
  if (const std::vector<Character> characters = Characters(written); characters.size() == 1)
    return KeyFor(characters[0]);
  const std::string lower = absl::StrReplaceAll(absl::AsciiStrToLower(written), {{"_", ""}, {" ", ""}});
  absl::string_view name = lower;
  const bool on_keypad = absl::ConsumePrefix(&name, "kp") || absl::ConsumePrefix(&name, "numpad");
  if (on_keypad && FindKeypadKey(name)) return FindKeypadKey(name);
  if (!on_keypad) absl::ConsumePrefix(&name, "key");
  if (name.empty()) return std::nullopt;
  if (name.size() == 1) return KeyForSymbol(name[0]);

  for (const NamedKey& named : kNamedKeys) {
    const std::vector<absl::string_view> names = absl::StrSplit(named.names, ' ');
    if (!absl::EqualsIgnoreCase(name, named.key) && std::ranges::count(names, name) == 0) continue;
    if (named.modifier != 0) return ModifierKey(named, name);
    return Key{named.key, named.key, named.key_code, named.key_code == '\r' ? "\r" : ""};
  }
  for (const SymbolKey& symbol : kSymbolKeys) {
    if (absl::EqualsIgnoreCase(name, symbol.code) || name == symbol.plain_name) return KeyForSymbol(symbol.plain);
    if (name == symbol.shifted_name) return KeyForSymbol(symbol.shifted);
  }
  if (std::optional<Key> key = FindKeypadKey(name)) return key;
  int number = 0;
  if (!absl::ConsumePrefix(&name, "f") || !absl::SimpleAtoi(name, &number) || number < 1 || number > 23)
    return std::nullopt;
  return Key{absl::StrCat("F", number), absl::StrCat("F", number), 111 + number};
}

}  // namespace

Key KeyFor(const Character& character) {
  if (character.code == '\n' || character.code == '\r') return {"Enter", "Enter", 13, "\r"};
  if (character.code == '\t') return {"Tab", "Tab", 9};
  if (character.code == '\b') return {"Backspace", "Backspace", 8};
  Key key{.key = std::string(character.bytes), .text = std::string(character.bytes)};
  if (character.code >= 0x80) return key;
  const char symbol = key.text[0];
  if (absl::ascii_isalpha(symbol)) {
    key.key_code = static_cast<unsigned char>(absl::ascii_toupper(symbol));
    key.code = absl::StrCat("Key", absl::AsciiStrToUpper(key.text));
    key.shifted = absl::ascii_isupper(symbol);
  }
  for (const SymbolKey& candidate : kSymbolKeys) {
    if (symbol != candidate.plain && symbol != candidate.shifted) continue;
    key.code = candidate.code;
    key.key_code = candidate.key_code;
    key.shifted = symbol != candidate.plain;
  }
  return key;
}

Key Shifted(const Key& key) {
  if (key.key.size() != 1 || key.location == kKeypadKey) return key;
  const auto* const found = std::ranges::find(kSymbolKeys, key.key[0], &SymbolKey::plain);
  return KeyForSymbol(found != std::end(kSymbolKeys) ? found->shifted : absl::ascii_toupper(key.key[0]));
}

absl::StatusOr<std::vector<Key>> ParseChord(absl::string_view chord) {
  std::vector<Key> keys;
  for (absl::string_view rest = chord;;) {
    // A name has at least one character, so the last key of "Control++" is "+".
    const size_t end = rest.find('+', 1);
    const absl::string_view name = rest.substr(0, end);
    std::optional<Key> key = FindKey(name == " " ? name : absl::StripAsciiWhitespace(name));
    if (!key) {
      return absl::InvalidArgumentError(
          absl::StrCat("unknown key \"", Shorten(name, 40), "\"; use a name such as Enter, ArrowDown or Control+a"));
    }
    // "CTRL+A" means the key, not the capital letter.
    const bool is_capital = key->key.size() == 1 && absl::ascii_isupper(key->key[0]);
    keys.push_back(is_capital && !keys.empty() ? KeyForSymbol(absl::ascii_tolower(key->key[0])) : *key);
    if (end == absl::string_view::npos) return keys;
    rest.remove_prefix(end + 1);
  }
}

std::string CharacterOfChord(absl::string_view chord) {
  const std::vector<Key> keys = ParseChord(chord).value_or(std::vector<Key>());
  int modifiers = 0;
  for (const Key& key : keys) modifiers |= key.modifier;
  if (keys.empty() || (modifiers & ~kShift) != 0) return "";
  const std::string text = modifiers == 0 ? keys.back().text : Shifted(keys.back()).text;
  return text.empty() || absl::ascii_iscntrl(text.front()) ? "" : text;
}

}  // namespace retake
