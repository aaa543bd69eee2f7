#include <algorithm>

#include <absl/cleanup/cleanup.h>
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include "base/text.h"
#include "harness/actions/aiming.h"
#include "harness/actions/perform.h"
#include "recorder/describe.h"

namespace retake {
namespace {

// The pace of a very fast typist. It outlasts the timers of input masks, and not those of a debounced search.
constexpr int64_t kKeyGapMs = 4 * kTickMs;
// As keys, these send a form or leave a field.
constexpr char kLeavingCharacters[] = "\t\r\n";

// Enters a text, and finds the secrets in it.
class Typist {
 public:
  Typist(Driver& driver, absl::string_view text, v1::Step& step)
      : driver_(driver), text_(text), places_(*step.mutable_action()->mutable_stand_ins()) {}

  absl::Status TypeKeys() {
    for (size_t at = 0; at < text_.size();) {
      const absl::StatusOr<size_t> typed = TypeFrom(at);
      if (!typed.ok()) {
        // Nobody knows which field the rest was meant for.
        MarkAll(text_.find_first_of(kLeavingCharacters, at));
        return typed.status();
      }
      at += *typed;
    }
    return absl::OkStatus();
  }

  // Puts the text in by one call of `enter`.
  absl::Status EnterAtOnce(absl::FunctionRef<absl::Status()> enter) {
    ASSIGN_OR_RETURN(const std::optional<std::string> value, PrepareField(!places_.empty()));
    if (!value && places_.empty()) return enter();
    if (places_.empty()) Mark(0, text_.size());
    const v1::StandIn& place = places_[0];
    driver_.secrets.Continue(value.value_or(""), place.number());
    return WhileTyped(place.number(), place.size(), enter);
  }

  // Makes a secret of each stretch from `start` on that is not one yet.
  void MarkAll(size_t start) {
    for (size_t at = start; at < text_.size(); ++at) {
      if (absl::StrContains(kLeavingCharacters, text_[at])) continue;
      const v1::StandIn* place = PlaceAt(at);
      if (place == nullptr) place = &MarkStretch(at);
      at = place->offset() + place->size() - 1;
    }
  }

 private:
  // Types one key, or all the keys of a secret. Returns how many bytes that was.
  absl::StatusOr<size_t> TypeFrom(size_t at) {
    const v1::StandIn* place = PlaceAt(at);
    const absl::string_view key = absl::StartsWith(text_.substr(at), "\r\n")
                                      ? text_.substr(at, 2)
                                      : Characters(text_.substr(at, 4)).front().bytes;
    if (place != nullptr || !absl::StrContains(kLeavingCharacters, key.front())) {
      ASSIGN_OR_RETURN(const std::optional<std::string> value, PrepareField(place != nullptr));
      if (value && place == nullptr) place = &MarkStretch(at);
      if (place != nullptr) driver_.secrets.Continue(value.value_or(""), place->number());
    }
    if (place == nullptr) {
      RETURN_IF_ERROR(TypeKey(key));
      return key.size();
    }
    size_t typed = 0;
    for (const Character& character : Characters(text_.substr(at, place->size()))) {
      // The focus may move on, as among the boxes of a one-time code.
      if (typed > 0) RETURN_IF_ERROR(PrepareField(/*key_is_secret=*/true).status());
      typed += character.bytes.size();
      RETURN_IF_ERROR(WhileTyped(place->number(), typed, [&] { return TypeKey(character.bytes); }));
    }
    return typed;
  }

  // `key` is a view into the text. The page gets time to answer it before the next.
  absl::Status TypeKey(absl::string_view key) {
    driver_.context.cdp.RenewDeadline();
    RETURN_IF_ERROR(driver_.keyboard.Type(key));
    return key.end() == text_.end() ? absl::OkStatus() : driver_.settler.WaitBetweenKeys(kKeyGapMs);
  }

  // Tells the session what the page has of a secret, until the page has finished with the keys that `send` sends.
  absl::Status WhileTyped(uint32_t number, size_t size, absl::FunctionRef<absl::Status()> send) {
    driver_.secrets.NoteTyped(number, size);
    const absl::Cleanup end = [&] { driver_.secrets.EndTyping(); };
    RETURN_IF_ERROR(send());
    RETURN_IF_ERROR(driver_.input.Prepare());
    // The answers come after all that the page has announced.
    return driver_.runtime.EvaluateInFrames(*driver_.tabs.current(), "0").status();
  }

  // The value of the focused field, if the next key is a secret there. See js/isolated/secret_fields.js.
  absl::StatusOr<std::optional<std::string>> PrepareField(bool key_is_secret) {
    RETURN_IF_ERROR(driver_.input.Prepare());
    std::vector<cdp::Connection::Pending> asked;
    for (const Frame& frame : driver_.tabs.current()->frames) {
      if (frame.isolated.context == 0) continue;
      asked.push_back(driver_.runtime.Start(frame.isolated, CallExpression("dom.prepareForKey", {key_is_secret})));
    }
    std::optional<std::string> value;
    for (const cdp::Connection::Pending& pending : asked) {
      const absl::StatusOr<Json> field = driver_.runtime.Finish(pending);
      if (field.ok() && field->exists()) value = (*field)["value"].text();
    }
    RETURN_IF_ERROR(driver_.context.cdp.failure());
    return value;
  }

  const v1::StandIn* PlaceAt(size_t at) const {
    const auto found = std::ranges::find_if(
        places_, [&](const v1::StandIn& place) { return place.offset() <= at && at < place.offset() + place.size(); });
    return found == places_.end() ? nullptr : &*found;
  }

  // From `start` to the next Tab, Enter or secret.
  const v1::StandIn& MarkStretch(size_t start) {
    size_t end = std::min(text_.find_first_of(kLeavingCharacters, start), text_.size());
    for (const v1::StandIn& place : places_) {
      if (place.offset() > start) end = std::min<size_t>(end, place.offset());
    }
    return Mark(start, end - start);
  }

  const v1::StandIn& Mark(size_t offset, size_t size) {
    v1::StandIn& place = *places_.Add();
    place.set_number(driver_.secrets.Enter(text_.substr(offset, size)));
    place.set_offset(offset);
    place.set_size(size);
    return place;
  }

  Driver& driver_;
  const absl::string_view text_;
  google::protobuf::RepeatedPtrField<v1::StandIn>& places_;
};

bool IsSecretField(Driver& driver, const Dom::Subject& subject) {
  return driver.dom.Call(subject, "isSecretField").value_or(Json()).boolean();
}

absl::Status CheckFilled(Driver& driver, const Dom::Subject& field, const v1::Fill& fill, const v1::Step& step) {
  RETURN_IF_ERROR(driver.input.Prepare());
  // The text may have sent the form, and the field be gone with its document.
  const Json held = driver.dom.Call(field, "valueInPlaceOf", {fill.text()}).value_or(Json());
  if (!held.exists()) return absl::OkStatus();
  if (!step.action().stand_ins().empty() || IsSecretField(driver, field))
    return absl::FailedPreconditionError("it refused the value");
  return absl::FailedPreconditionError(
      absl::StrCat("it refused the value, and holds \"", driver.context.journal.Clean(held.view(), 200), "\""));
}

}  // namespace

absl::Status Perform(Driver& driver, const v1::Type& type, v1::Step& step) {
  return Typist(driver, type.text(), step).TypeKeys();
}

absl::Status Perform(Driver& driver, const v1::Fill& fill, v1::Step& step) {
  Typist typist(driver, fill.text(), step);
  const absl::StatusOr<Dom::Subject> subject = RevealField(driver, fill.target(), step);
  if (!subject.ok()) {
    const std::string words = absl::AsciiStrToLower(Describe(fill.target()));
    const absl::StatusOr<Dom::Subject> blocked = driver.dom.Pick(fill.target());
    const bool had_secret_ref = fill.target().has_ref() && driver.outliner.MayBeSecretField(fill.target().ref());
    if (absl::StrContains(words, "passw") || had_secret_ref || (blocked.ok() && IsSecretField(driver, *blocked)))
      typist.MarkAll(0);
    return subject.status();
  }
  if (IsSecretField(driver, *subject) && step.action().stand_ins().empty()) typist.MarkAll(0);
  const std::string failing = absl::StrCat("cannot fill ", step.element().selector());
  const absl::StatusOr<Json> wants = driver.dom.Call(*subject, "fill", {fill.text()});
  RETURN_IF_ERROR(WithContext(wants.status(), failing));
  if (!wants->exists()) return absl::OkStatus();
  if (fill.text().empty()) {
    RETURN_IF_ERROR(driver.keyboard.Type("\b"));
  } else if (wants->view() == "keys") {
    RETURN_IF_ERROR(typist.TypeKeys());
  } else {
    RETURN_IF_ERROR(typist.EnterAtOnce([&] { return driver.keyboard.Insert(fill.text()); }));
  }
  return fill.target().force() ? absl::OkStatus() : WithContext(CheckFilled(driver, *subject, fill, step), failing);
}

absl::Status Perform(Driver& driver, const v1::Press& press, v1::Step& step) {
  ASSIGN_OR_RETURN(const std::vector<Key> keys, ParseChord(press.key()));
  const auto send = [&]() -> absl::Status {
    RETURN_IF_ERROR(driver.keyboard.Down(keys));
    if (press.hold_ms() > 0) RETURN_IF_ERROR(driver.settler.Wait(press.hold_ms()));
    return driver.keyboard.Up(keys);
  };
  const std::string character = CharacterOfChord(press.key());
  if (character.empty()) return send();
  const absl::Status status = Typist(driver, character, step).EnterAtOnce(send);
  if (!step.action().stand_ins().empty()) step.mutable_action()->mutable_press()->set_key(character);
  return status;
}

}  // namespace retake
