#include "flow/secret_variables.h"

#include <cstdlib>

#include <absl/strings/str_cat.h>

#include "flow/values.h"
#include "harness/network/site_access.h"
#include "recorder/action_fields.h"
#include "recorder/stand_in.h"

namespace retake {

std::string SecretVariable(uint32_t number) { return absl::StrCat("SECRET_", number); }

const std::string& SecretVariableOf(const Flow& flow, const FlowStep& step) {
  const bool inherits = step.action.has_launch() && !step.action.launch().settings().has_credentials();
  return inherits ? flow.password_variable : step.secret_variable;
}

absl::StatusOr<std::string> ReadSecretVariable(const std::string& name) {
  if (name.empty()) return "";
  const char* value = std::getenv(name.c_str());
  if (value != nullptr && *value != '\0') return value;
  return absl::FailedPreconditionError(absl::StrCat("the environment variable ", name, " is not set"));
}

std::optional<std::pair<v1::StandIn, std::string>> FindStandIn(const Recording& tape, absl::string_view variable) {
  for (const v1::Step& step : tape.steps()) {
    for (v1::StandIn place : step.action().stand_ins()) {
      const std::optional<std::string> text = StandInAt(step.action(), place);
      place.clear_offset();
      if (text && SecretVariable(place.number()) == variable) return std::pair(place, *text);
    }
  }
  return std::nullopt;
}

absl::Status ReadCredentials(const yaml::Node& node, v1::Settings& settings, std::string& variable) {
  if (!node.is_map()) return node.Error("credentials: expected a map such as {user: ada, env: SITE_PASSWORD}");
  v1::HttpCredentials& credentials = *settings.mutable_credentials();
  for (const yaml::Node& entry : node.children) {
    std::string* value = entry.Is("user") || entry.Is("username") ? credentials.mutable_user()
                         : entry.Is("password")                   ? credentials.mutable_password()
                         : entry.Is("env")                        ? &variable
                                                                  : nullptr;
    if (value == nullptr) return entry.Unknown("key", entry.key, {"user", "env", "password"});
    ASSIGN_OR_RETURN(*value, yaml::ReadText(entry));
  }
  if ((node.Find("password") == nullptr) != variable.empty()) return absl::OkStatus();
  return node.Error("credentials: give the password in either env or password");
}

void MovePasswordsToVariable(Flow& flow) {
  const auto move = [&](std::string& url) {
    const std::optional<v1::HttpCredentials> credentials = TakeCredentials(url);
    if (!credentials || flow.settings.has_credentials()) return;
    flow.settings.mutable_credentials()->set_user(credentials->user());
    flow.password_variable = "SITE_PASSWORD";
  };
  move(flow.base_url);
  for (FlowStep& step : flow.steps) {
    if (std::string* url = UrlOf(step.action)) move(*url);
    step.comment = WithoutUrlPasswords(step.comment);
  }
}

}  // namespace retake
