#include "harness/session/action_secrets.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

#include "harness/actions/expectation.h"
#include "harness/page/keys.h"
#include "recorder/sharing.h"
#include "recorder/stand_in.h"

namespace retake {
namespace {

using PlaceRewrite = absl::FunctionRef<std::string(const v1::StandIn& place, const std::string& there)>;

// Replaces the text at each of an action's places, and keeps the places right.
void RewritePlaces(v1::Action& action, PlaceRewrite rewrite) {
  auto& places = *action.mutable_stand_ins();
  std::sort(places.begin(), places.end(), [](const auto& a, const auto& b) { return a.offset() < b.offset(); });
  std::string& text = *EnteredText(action);
  std::string rewritten;
  size_t copied = 0;
  for (v1::StandIn& place : places) {
    const std::string replacement = rewrite(place, text.substr(place.offset(), place.size()));
    rewritten += text.substr(copied, place.offset() - copied);
    copied = place.offset() + place.size();
    place.set_offset(rewritten.size());
    place.set_size(replacement.size());
    rewritten += replacement;
  }
  text = rewritten + text.substr(copied);
}

void AddPlace(v1::Action& action, size_t offset, size_t size, Secrets& secrets) {
  v1::StandIn& place = *action.add_stand_ins();
  place.set_number(secrets.Enter(EnteredText(action)->substr(offset, size)));
  place.set_offset(offset);
  place.set_size(size);
}

// A mock's pattern names what the page sends, and its answer stands for what a server sends.
void ConcealMocks(google::protobuf::RepeatedPtrField<v1::Mock>& mocks, const Secrets& secrets) {
  for (v1::Mock& mock : mocks) {
    RewriteTexts(mock, [&](absl::string_view text) { return secrets.Redact(text, Secrets::Place::kReceived); });
    mock.set_request(secrets.Redact(mock.request(), Secrets::Place::kSent));
    mock.set_after(secrets.Redact(mock.after(), Secrets::Place::kSent));
  }
}

}  // namespace

absl::Status EnterSecrets(v1::Action& action, const std::vector<std::string>& given, Secrets& secrets) {
  const std::string* text = EnteredText(action);
  if (text == nullptr) return absl::OkStatus();
  if (!action.stand_ins().empty()) {
    for (const v1::StandIn& place : action.stand_ins()) {
      if (given.empty() || place.number() <= given.size()) continue;
      return absl::FailedPreconditionError(
          absl::StrCat("this enters the run's secret ", place.number(), ", which was not given"));
    }
    RewritePlaces(action, [&](const v1::StandIn& place, const std::string& stand_in) {
      secrets.EnterAgain(place.number(), {given.empty() ? stand_in : given[place.number() - 1], stand_in});
      return secrets.Find(place.number()).text;
    });
  } else if (action.type().secret() || action.fill().secret() || action.has_launch()) {
    // A final newline is the Enter that follows the secret.
    const size_t size = text->find_last_not_of("\r\n") + 1;
    if (size > 0) AddPlace(action, 0, size, secrets);
  } else {
    const std::vector<std::string> known = secrets.Distinctive();
    for (size_t at = 0; !known.empty() && at < text->size(); ++at) {
      const auto found = std::ranges::find_if(known, [&](const std::string& secret) {
        const absl::string_view whole = *text;
        return text->compare(at, secret.size(), secret) == 0 &&
               IsWholeWord(whole.substr(0, at), whole.substr(at + secret.size()));
      });
      if (found == known.end()) continue;
      AddPlace(action, at, found->size(), secrets);
      at += found->size() - 1;
    }
  }
  return absl::OkStatus();
}

v1::Action Concealed(v1::Action action, const Secrets& secrets) {
  std::string entered;
  if (!action.stand_ins().empty()) {
    RewritePlaces(action,
                  [&](const v1::StandIn& place, const std::string&) { return secrets.Find(place.number()).stand_in; });
    entered = *EnteredText(action);
    if (action.has_type()) action.mutable_type()->set_secret(true);
    if (action.has_fill()) action.mutable_fill()->set_secret(true);
  }
  if (action.has_launch()) {
    v1::Launch& launch = *action.mutable_launch();
    *launch.mutable_settings() = WithoutCredentials(launch.settings(), secrets);
    launch.set_url(secrets.Redact(launch.url(), Secrets::Place::kSent));
  } else if (action.has_navigate()) {
    action.mutable_navigate()->set_url(secrets.Redact(action.navigate().url(), Secrets::Place::kSent));
  } else if (action.has_network()) {
    ConcealMocks(*action.mutable_network()->mutable_mocks(), secrets);
  } else if (action.has_expect()) {
    *action.mutable_expect() = WithStandIns(action.expect(), secrets);
  } else if (!secrets.empty()) {
    // A selector or a target's text is ordinary text, as a response is.
    RewriteTexts(action, [&](absl::string_view text) { return secrets.Redact(text, Secrets::Place::kReceived); });
  }
  if (action.dialogs().has_prompt_text())
    action.mutable_dialogs()->set_prompt_text(secrets.Redact(action.dialogs().prompt_text(), Secrets::Place::kSent));
  if (!entered.empty()) *EnteredText(action) = entered;
  return action;
}

v1::Action ConcealedBeforeItRuns(v1::Action action, const Secrets& secrets) {
  action = Concealed(std::move(action), secrets);
  if (action.has_type() || action.has_fill() || !CharacterOfChord(action.press().key()).empty()) {
    EnteredText(action)->clear();
    action.clear_stand_ins();
  }
  return action;
}

v1::Settings WithoutCredentials(v1::Settings settings, const Secrets& secrets) {
  for (v1::HttpHeader& header : *settings.mutable_extra_headers()) header.clear_value();
  if (settings.has_credentials()) settings.mutable_credentials()->clear_password();
  if (settings.dialogs().has_prompt_text()) {
    settings.mutable_dialogs()->set_prompt_text(
        secrets.Redact(settings.dialogs().prompt_text(), Secrets::Place::kSent));
  }
  ConcealMocks(*settings.mutable_mocks(), secrets);
  for (std::string& script : *settings.mutable_scripts()) script = secrets.Redact(script, Secrets::Place::kReceived);
  settings.clear_storage_state();
  return settings;
}

}  // namespace retake
