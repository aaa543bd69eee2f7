#include "harness/actions/browser_action.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "base/text.h"
#include "harness/actions/browser_action_syntax.h"
#include "harness/actions/browser_action_values.h"
#include "harness/actions/table.h"
#include "harness/actions/vocabulary.h"

namespace retake {
namespace {

using google::protobuf::FieldDescriptor;

// Two numbers with one of `separators` between them, perhaps in brackets.
bool ParsePair(absl::string_view text, absl::string_view separators, double& first, double& second) {
  text = absl::StripAsciiWhitespace(text);
  if ((absl::StartsWith(text, "(") && absl::EndsWith(text, ")")) ||
      (absl::StartsWith(text, "[") && absl::EndsWith(text, "]"))) {
    text = text.substr(1, text.size() - 2);
  }
  const std::vector<absl::string_view> parts = absl::StrSplit(text, absl::ByAnyChar(separators));
  return parts.size() == 2 && absl::SimpleAtod(parts[0], &first) && absl::SimpleAtod(parts[1], &second) &&
         std::isfinite(first) && std::isfinite(second);
}

absl::StatusOr<v1::Target> ParseCoordinate(absl::string_view text, const v1::Size& viewport) {
  const size_t at = text.find('@');
  ASSIGN_OR_RETURN(const v1::Point point, PointFromText(text.substr(0, at)));
  if (at == absl::string_view::npos) return make::At(point.x(), point.y());
  ASSIGN_OR_RETURN(const v1::Size seen, SizeFromText(text.substr(at + 1)));
  return make::ScaledPoint(point.x(), point.y(), seen, viewport);
}

class CallReader {
 public:
  explicit CallReader(const BrowserActionArguments& arguments) : arguments_(arguments) {}

  absl::StatusOr<v1::Action> Read(const v1::Size& viewport) {
    name_ = absl::AsciiStrToLower(Trimmed("action"));
    const std::vector<const FieldDescriptor*> kinds = ToolActions();
    const auto kind = std::ranges::find(kinds, name_, &FieldDescriptor::name);
    if (kind == kinds.end()) {
      const std::string names =
          absl::StrJoin(kinds, ", ", [](std::string* out, auto* one) { out->append(one->name()); });
      if (name_.empty()) return absl::InvalidArgumentError("the call needs an action: one of " + names);
      return absl::InvalidArgumentError(
          absl::StrCat("unknown action \"", Shorten(name_, 60), "\": use one of ", names));
    }
    v1::Action action;
    google::protobuf::Message& message = *v1::Action::GetReflection()->MutableMessage(&action, *kind);
    const ActionSpelling& spelling = RowOf(**kind).spelling;
    has_own_text_ =
        std::ranges::any_of(spelling.tool_arguments, [](auto& one) { return absl::string_view(one.word) == "text"; });
    for (size_t index = 0; index < spelling.tool_arguments.size(); ++index) {
      const auto [word, field] = spelling.tool_arguments[index];
      ASSIGN_OR_RETURN(const bool given,
                       ReadArgument(word, *message.GetDescriptor()->FindFieldByName(field), viewport, message));
      if (!given && index < spelling.needed_arguments) return Needs(Wanted(word, field));
    }
    return action;
  }

  // The arguments that Read did not look at.
  std::vector<std::string> Unused() const {
    std::vector<std::string> names;
    for (const auto& [name, value] : arguments_) {
      if (!used_.contains(name)) names.push_back(name);
    }
    return names;
  }

 private:
  absl::string_view Raw(absl::string_view name) {
    used_.emplace(name);
    const auto found = arguments_.find(std::string(name));
    return found == arguments_.end() ? absl::string_view() : found->second;
  }

  absl::string_view Trimmed(absl::string_view name) { return absl::StripAsciiWhitespace(Raw(name)); }

  absl::Status Needs(absl::string_view what) const {
    return absl::InvalidArgumentError(absl::StrCat(name_, " needs ", what));
  }

  static std::string Wanted(absl::string_view word, absl::string_view field) {
    if (word == "coordinate")
      return field == "position" ? "a coordinate, such as 450,300"
                                 : "a coordinate, such as 450,300, or a ref, a role and a name, or a selector";
    if (word == "selector") return "a selector, a ref, a role and a name, or a text";
    if (word == "size") return "a size, such as 1280x720";
    if (field == "key") return "a key in text, such as Enter";
    return absl::StrCat(word == "url" ? "a " : "", word);
  }

  // The target that `word` stands for. It has no kind if the call gives none.
  absl::StatusOr<v1::Target> ReadTarget(absl::string_view word, const v1::Size& viewport) {
    if (word == "to") {
      const absl::string_view text = Trimmed(word);
      if (text.empty()) return v1::Target();
      const bool is_point = PointFromText(text.substr(0, text.find('@'))).ok() || absl::ascii_isdigit(text[0]);
      return is_point ? ParseCoordinate(text, viewport) : ElementTargetFromText(text);
    }
    const auto has = [&](const char* name) { return arguments_.contains(name) && !arguments_.at(name).empty(); };
    const bool by_point =
        word == "coordinate" && !has("ref") && !has("role") && !has("test_id") && !Trimmed(word).empty();
    const auto argument = [&](const char* name) {
      return has_own_text_ && absl::string_view(name) == "text" ? "" : std::string(Trimmed(name));
    };
    ASSIGN_OR_RETURN(v1::Target target,
                     by_point ? ParseCoordinate(Trimmed(word), viewport) : ElementTargetFrom(argument));
    if (bool force = false; absl::SimpleAtob(Trimmed("force"), &force)) target.set_force(force);
    return target;
  }

  // Returns whether the call has the argument.
  absl::StatusOr<bool> ReadArgument(absl::string_view word, const FieldDescriptor& field, const v1::Size& viewport,
                                    google::protobuf::Message& message) {
    if (field.message_type() == v1::Target::descriptor()) {
      ASSIGN_OR_RETURN(const v1::Target target, ReadTarget(word, viewport));
      if (target.kind_case() == v1::Target::KIND_NOT_SET) return false;
      message.GetReflection()->MutableMessage(&message, &field)->CopyFrom(target);
      return true;
    }
    absl::string_view text = word == "text" ? Raw(word) : Trimmed(word);
    if (word == "url" && text.empty() && name_ != "expect") text = Trimmed("text");
    if (text.empty() && (word != "size" || (Trimmed("width").empty() && Trimmed("height").empty()))) return false;
    if (field.message_type() == nullptr) {
      RETURN_IF_ERROR(ReadScalar(text, word, field, message));
      return true;
    }
    if (auto* upload = dynamic_cast<v1::Upload*>(&message)) {
      RETURN_IF_ERROR(ReadFilesToUpload(text, *upload));
      return true;
    }
    google::protobuf::Message* value = message.GetReflection()->MutableMessage(&message, &field);
    if (auto* point = dynamic_cast<v1::Point*>(value)) {
      ASSIGN_OR_RETURN(*point, PointFromText(text));
    } else {
      auto* settings = dynamic_cast<v1::Settings*>(value);
      ASSIGN_OR_RETURN(*(settings != nullptr ? settings->mutable_viewport() : dynamic_cast<v1::Size*>(value)),
                       ReadSize());
    }
    return true;
  }

  absl::Status ReadScalar(absl::string_view text, absl::string_view word, const FieldDescriptor& field,
                          google::protobuf::Message& message) const {
    const google::protobuf::Reflection& reflection = *message.GetReflection();
    bool flag = false;
    uint32_t whole = 0;
    double number = 0;
    if (field.is_repeated()) {
      reflection.AddString(&message, &field, std::string(text));
    } else if (field.type() == FieldDescriptor::TYPE_STRING) {
      reflection.SetString(&message, &field, std::string(text));
    } else if (field.type() == FieldDescriptor::TYPE_BOOL && absl::SimpleAtob(text, &flag)) {
      reflection.SetBool(&message, &field, flag);
    } else if (field.type() == FieldDescriptor::TYPE_UINT32 && absl::SimpleAtoi(text, &whole)) {
      reflection.SetUInt32(&message, &field, whole);
    } else if (field.type() == FieldDescriptor::TYPE_DOUBLE && absl::SimpleAtod(text, &number)) {
      reflection.SetDouble(&message, &field, number);
    } else if (field.enum_type() == v1::Button_descriptor()) {
      ASSIGN_OR_RETURN(const v1::Button button, make::ButtonNamed(text));
      reflection.SetEnumValue(&message, &field, button);
    } else {
      return Needs(
          absl::StrCat(field.type() == FieldDescriptor::TYPE_BOOL ? "true or false" : "a number", " for ", word));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<v1::Size> ReadSize() {
    if (!Trimmed("size").empty()) return SizeFromText(Trimmed("size"));
    // BOR fills in whichever side is missing.
    const auto side = [&](absl::string_view name, absl::string_view usual) {
      return Trimmed(name).empty() ? usual : Trimmed(name);
    };
    return SizeFromText(absl::StrCat(side("width", "1024"), "x", side("height", "720")));
  }

  const BrowserActionArguments& arguments_;
  std::set<std::string, std::less<>> used_;
  std::string name_;
  // The action takes `text` for something other than its target.
  bool has_own_text_ = false;
};

}  // namespace

std::vector<const FieldDescriptor*> ToolActions() {
  std::vector<const FieldDescriptor*> kinds = ActionKinds();
  std::erase_if(kinds, [](const FieldDescriptor* kind) { return RowOf(*kind).spelling.help == nullptr; });
  return kinds;
}

absl::StatusOr<v1::Size> SizeFromText(absl::string_view text) {
  double width = 0;
  double height = 0;
  if (ParsePair(text, ",xX", width, height)) return make::SizeOf(width, height);
  return absl::InvalidArgumentError(
      absl::StrCat("a size is a width and a height, such as 900x600, not \"", Shorten(text, 60), "\""));
}

absl::StatusOr<v1::Point> PointFromText(absl::string_view text) {
  double x = 0;
  double y = 0;
  if (ParsePair(text, ",", x, y)) return make::PointOf(x, y);
  return absl::InvalidArgumentError(
      absl::StrCat("a coordinate is two numbers, such as 450,300, not \"", Shorten(text, 60), "\""));
}

absl::StatusOr<v1::Action> BrowserActionFrom(const BrowserActionArguments& arguments, const v1::Size& viewport,
                                             std::vector<std::string>* unused) {
  CallReader reader(arguments);
  absl::StatusOr<v1::Action> action = reader.Read(viewport);
  if (unused != nullptr) *unused = reader.Unused();
  return action;
}

absl::StatusOr<v1::Action> ParseBrowserAction(absl::string_view call, const v1::Size& viewport) {
  if (absl::StartsWith(absl::StripLeadingAsciiWhitespace(call), "{")) {
    ASSIGN_OR_RETURN(const Json json, Json::Parse(call));
    ASSIGN_OR_RETURN(const BrowserActionArguments arguments, ArgumentsFromJson(json));
    return BrowserActionFrom(arguments, viewport);
  }
  const std::vector<BrowserActionTag> tags = FindBrowserActionTags(call);
  if (tags.empty()) {
    return absl::InvalidArgumentError(
        R"(found no call: write <browser_action action="scroll_down"/> or {"action": "scroll_down"})");
  }
  if (tags.size() > 1) {
    return absl::InvalidArgumentError(absl::StrCat("found ", tags.size(), " calls: send one at a time"));
  }
  RETURN_IF_ERROR(tags[0].arguments.status());
  return BrowserActionFrom(*tags[0].arguments, viewport);
}

}  // namespace retake
