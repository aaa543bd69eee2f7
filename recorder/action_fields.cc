#include "recorder/action_fields.h"

#include <utility>

namespace retake {
namespace {

using google::protobuf::FieldDescriptor;

const FieldDescriptor* KindOf(const v1::Action& action) {
  return v1::Action::descriptor()->FindFieldByNumber(action.kind_case());
}

std::vector<const FieldDescriptor*> SetArguments(const v1::Action& action) {
  std::vector<const FieldDescriptor*> fields;
  if (const auto* arguments = ArgumentsOf(action)) arguments->GetReflection()->ListFields(*arguments, &fields);
  return fields;
}

bool UseDurable(v1::Target& target, bool only_for_refs) {
  if (target.has_durable() && (target.has_ref() || !only_for_refs)) {
    v1::Target durable = target.durable();
    if (target.has_offset() && !target.has_point()) *durable.mutable_offset() = target.offset();
    durable.set_force(target.force());
    target = std::move(durable);
  }
  return (!target.has_within() || UseDurable(*target.mutable_within(), only_for_refs)) && !target.has_ref();
}

}  // namespace

std::vector<const FieldDescriptor*> ActionKinds() {
  const google::protobuf::OneofDescriptor& kind = *v1::Action::descriptor()->FindOneofByName("kind");
  std::vector<const FieldDescriptor*> kinds(kind.field_count());
  for (int index = 0; index < kind.field_count(); ++index) kinds[index] = kind.field(index);
  return kinds;
}

std::string ActionName(const v1::Action& action) { return KindOf(action) == nullptr ? "" : KindOf(action)->name(); }

const google::protobuf::Message* ArgumentsOf(const v1::Action& action) {
  return KindOf(action) == nullptr ? nullptr : &v1::Action::GetReflection()->GetMessage(action, KindOf(action));
}

std::vector<const v1::Target*> TargetsOf(const v1::Action& action) {
  std::vector<const v1::Target*> targets;
  for (const FieldDescriptor* field : SetArguments(action)) {
    if (field->message_type() != v1::Target::descriptor()) continue;
    const google::protobuf::Message& arguments = *ArgumentsOf(action);
    targets.push_back(dynamic_cast<const v1::Target*>(&arguments.GetReflection()->GetMessage(arguments, field)));
  }
  return targets;
}

std::vector<v1::Target*> MutableTargetsOf(v1::Action& action) {
  std::vector<v1::Target*> targets;
  for (const FieldDescriptor* field : SetArguments(action)) {
    if (field->message_type() != v1::Target::descriptor()) continue;
    google::protobuf::Message& arguments = *v1::Action::GetReflection()->MutableMessage(&action, KindOf(action));
    targets.push_back(dynamic_cast<v1::Target*>(arguments.GetReflection()->MutableMessage(&arguments, field)));
  }
  return targets;
}

bool UseDurableTargets(v1::Action& action, bool only_for_refs) {
  bool has_no_ref = true;
  for (v1::Target* target : MutableTargetsOf(action)) has_no_ref = UseDurable(*target, only_for_refs) && has_no_ref;
  return has_no_ref;
}

int64_t WaitOf(const v1::Action& action) {
  int64_t ms = 0;
  for (const FieldDescriptor* field : SetArguments(action)) {
    const google::protobuf::Message& arguments = *ArgumentsOf(action);
    if (field->name().ends_with("_ms")) ms += arguments.GetReflection()->GetUInt32(arguments, field);
  }
  return ms;
}

std::string* UrlOf(v1::Action& action) {
  if (action.has_launch()) return action.mutable_launch()->mutable_url();
  return action.has_navigate() ? action.mutable_navigate()->mutable_url() : nullptr;
}

}  // namespace retake
