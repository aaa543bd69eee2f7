#include "harness/page/storage.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

#include "base/protobuf.h"
#include "harness/page/databases.h"

namespace retake {

Storage::Storage(PageContext& context, Tabs& tabs) : context_(context), tabs_(tabs) {
  for (const v1::OriginStorage& origin : context_.settings.storage_state().origins()) {
    if (!origin.local_storage().empty()) unseeded_[origin.origin()];
    if (!origin.indexed_db().empty()) origins_.insert(origin.origin());
    for (const v1::StorageItem& item : origin.local_storage()) items_[origin.origin()][item.name()] = item.value();
  }
  cdp::Connection& cdp = context_.cdp;
  tabs.OnAttach([this](const Target& target) {
    if (!target.is_worker()) Seed(target.session);
  });
  cdp.On("Page.frameNavigated", [this](auto&, const Json& event) {
    const std::string origin = event["frame"]["securityOrigin"].text();
    if (origin.starts_with("http://") || origin.starts_with("https://")) origins_.insert(origin);
    const auto seeded = unseeded_.extract(origin);
    if (!seeded) return;
    for (const auto& [session, script] : seeded.mapped()) {
      context_.cdp.Post(session, "Page.removeScriptToEvaluateOnNewDocument", {{"identifier", script}});
    }
  });

  const auto follow = [this](auto&, const Json& event) {
    if (!event["storageId"]["isLocalStorage"].boolean()) return;
    auto& items = items_[event["storageId"]["securityOrigin"].text()];
    if (event["newValue"].exists()) {
      items[event["key"].text()] = event["newValue"].text();
    } else if (event["key"].exists()) {
      items.erase(event["key"].text());
    } else {
      items.clear();
    }
  };
  for (const char* change : {"ItemAdded", "ItemUpdated", "ItemRemoved", "ItemsCleared"}) {
    cdp.On(absl::StrCat("DOMStorage.domStorage", change), follow);
  }
}

void Storage::Seed(const cdp::SessionId& session) {
  context_.cdp.Post(session, "DOMStorage.enable");
  for (const auto& [origin, scripts] : unseeded_) {
    JsonArray items;
    for (const auto& [name, value] : items_[origin]) items.push_back(JsonArray{name, value});
    const std::string source = CallExpression(
        "((wanted, items) => origin === wanted && items.forEach((item) => localStorage.setItem(...item)))",
        {origin, std::move(items)});
    context_.cdp.Post(session, "Page.addScriptToEvaluateOnNewDocument", {{"source", source}},
                      [this, session, seeded = origin](const absl::StatusOr<Json>& added) {
                        const auto found = unseeded_.find(seeded);
                        if (!added.ok() || found == unseeded_.end()) return;
                        found->second.emplace_back(session, (*added)["identifier"].text());
                      });
  }
}

absl::Status Storage::LoadDatabases(const std::string& browser_context) {
  JsonObject where;
  if (!browser_context.empty()) where["browserContextId"] = browser_context;
  return WriteDatabases(context_, std::move(where));
}

absl::Status Storage::LoadCookies(bool as_of_start) {
  const absl::Duration age =
      as_of_start ? absl::Now() - FromTimestamp(context_.settings.start_time()) : absl::Duration();
  for (const v1::Cookie& cookie : context_.settings.storage_state().cookies()) {
    JsonObject fields{{"name", cookie.name()},
                      {"value", cookie.value()},
                      {"httpOnly", cookie.http_only()},
                      {"secure", cookie.secure()}};
    if (!cookie.url().empty()) fields["url"] = cookie.url();
    if (!cookie.domain().empty()) fields["domain"] = cookie.domain();
    if (!cookie.path().empty() || cookie.url().empty()) fields["path"] = cookie.path().empty() ? "/" : cookie.path();
    if (!cookie.same_site().empty()) fields["sameSite"] = cookie.same_site();
    if (cookie.expires() > 0) fields["expires"] = cookie.expires() + absl::ToDoubleSeconds(age);
    if (!cookie.partition_key().empty()) {
      const bool cross_site = !cookie.has_has_cross_site_ancestor() || cookie.has_cross_site_ancestor();
      fields["partitionKey"] =
          JsonObject{{"topLevelSite", cookie.partition_key()}, {"hasCrossSiteAncestor", cross_site}};
    }
    const absl::Status status =
        context_.cdp.Call("", "Storage.setCookies", tabs_.InContext({{"cookies", JsonArray{std::move(fields)}}}))
            .status();
    if (absl::IsAborted(status)) {
      return absl::InvalidArgumentError(absl::StrCat("the browser refuses the cookie \"", cookie.name(), "\""));
    }
    RETURN_IF_ERROR(status);
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::StorageState> Storage::Read() {
  ASSIGN_OR_RETURN(const Json jar, context_.cdp.Call("", "Storage.getCookies", tabs_.InContext({})));
  ASSIGN_OR_RETURN(v1::StorageState state, ReadDatabases(context_, tabs_.InContext({}), origins_));
  for (const Json& found : jar["cookies"].items()) {
    // Such a partition ends with its document.
    if (found["partitionKeyOpaque"].boolean()) continue;
    JsonObject fields = found.value().as_object();
    if (const Json partition = found["partitionKey"]; partition["topLevelSite"].exists()) {
      fields["partitionKey"] = partition["topLevelSite"].text();
      fields["has_cross_site_ancestor"] = partition["hasCrossSiteAncestor"].boolean();
    }
    RETURN_IF_ERROR(FromJson(SerializeJson(fields), *state.add_cookies()));
  }
  for (const auto& [origin, items] : items_) {
    if (items.empty()) continue;
    const auto known = std::ranges::find(*state.mutable_origins(), origin, &v1::OriginStorage::origin);
    v1::OriginStorage& storage = known == state.mutable_origins()->end() ? *state.add_origins() : *known;
    storage.set_origin(origin);
    for (const auto& [name, value] : items) {
      v1::StorageItem& item = *storage.add_local_storage();
      item.set_name(name);
      item.set_value(value);
    }
  }
  return state;
}

}  // namespace retake
