#include "harness/page/keyboard.h"

#include <ranges>

#include <absl/strings/str_replace.h>

namespace retake {

absl::Status Keyboard::Type(absl::string_view text) {
  const std::string lines = absl::StrReplaceAll(text, {{"\r\n", "\n"}});
  for (const Character& character : Characters(lines)) {
    const Key key = KeyFor(character);
    RETURN_IF_ERROR(Send(key, /*down=*/true));
    RETURN_IF_ERROR(Up({key}));
  }
  return absl::OkStatus();
}

absl::Status Keyboard::Insert(const std::string& text) { return input_.Send("Input.insertText", {{"text", text}}); }

absl::Status Keyboard::Down(const std::vector<Key>& keys) {
  for (const Key& key : keys) {
    modifiers_ |= key.modifier;
    RETURN_IF_ERROR(Send(key, /*down=*/true));
  }
  return absl::OkStatus();
}

absl::Status Keyboard::Up(const std::vector<Key>& keys) {
  for (const Key& key : std::views::reverse(keys)) {
    modifiers_ &= ~key.modifier;
    RETURN_IF_ERROR(Send(key, /*down=*/false));
  }
  return absl::OkStatus();
}

absl::Status Keyboard::Send(const Key& key, bool down) {
  const Key sent = (modifiers_ & kShift) != 0 ? Shifted(key) : key;
  const bool types = down && !sent.text.empty() && (modifiers_ & ~kShift) == 0;
  JsonObject event{{"type", down ? "rawKeyDown" : "keyUp"},
                   {"key", sent.key},
                   {"code", sent.code},
                   {"windowsVirtualKeyCode", sent.key_code},
                   {"location", sent.location == kKeypadKey ? kStandardKey : sent.location},
                   {"isKeypad", sent.location == kKeypadKey},
                   {"modifiers", modifiers_ | (sent.shifted ? kShift : 0)}};
  if (types) {
    event["type"] = "keyDown";
    event["text"] = event["unmodifiedText"] = sent.text;
  }
  return input_.Send("Input.dispatchKeyEvent", std::move(event));
}

}  // namespace retake
