#include "harness/page/dialogs.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

namespace retake {
namespace {

// A blob that the page gave no name is named after the random part of its URL.
std::string FileNameOf(const Json& download) {
  const absl::string_view url = download["url"].view();
  absl::string_view name = download["suggestedFilename"].view();
  const bool is_random = absl::StartsWith(url, "blob:") && absl::ConsumePrefix(&name, url.substr(url.rfind('/') + 1));
  return absl::StrCat(is_random ? "download" : "", name);
}

}  // namespace

Dialogs::Dialogs(PageContext& context, Tabs& tabs, Runtime& runtime) : context_(context) {
  cdp::Connection& cdp = context_.cdp;
  tabs.OnAttach([&](const Target& target) {
    if (target.is_worker()) return;
    cdp.Post(target.session, "Page.setInterceptFileChooserDialog", {{"enabled", true}});
    if (target.kind != Target::kTab || target.tab->number > 1) return;
    cdp.Post("", "Browser.setDownloadBehavior", tabs.InContext({{"behavior", "deny"}, {"eventsEnabled", true}}));
    // Chrome grants this without asking, and the headless shell refuses it. It covers only writes after a gesture.
    cdp.Post("", "Browser.setPermission",
             tabs.InContext({{"permission", JsonObject{{"name", "clipboard-write"}}}, {"setting", "granted"}}));
  });
  cdp.On("Page.javascriptDialogOpening", [this](auto& session, auto& dialog) { Answer(session, dialog); });

  runtime.On("download", [this](auto&, auto&) { context_.expected.Add(kExpectedDownload, "a download to begin"); });
  cdp.On("Browser.downloadWillBegin", [this, &tabs](auto&, auto& download) {
    context_.expected.Meet(kExpectedDownload);
    tabs.AbandonNavigation(download["frameId"].text());
    context_.journal.Note(v1::EVENT_KIND_DOWNLOAD,
                          absl::StrCat("The page began to download \"", FileNameOf(download), "\""),
                          download["url"].view());
  });

  cdp.On("Page.fileChooserOpened", [this](auto&, auto& event) {
    chooser_ = {event["frameId"].text(), event["backendNodeId"].integer()};
    context_.journal.Note(v1::EVENT_KIND_FILE_CHOOSER, "A file chooser opened; the upload action answers it");
  });
  runtime.On("picker", [this](auto&, auto& message) {
    context_.journal.Note(v1::EVENT_KIND_PICKER,
                          absl::StrCat("The browser's ", message["type"].view(),
                                       " picker cannot be shown; type or fill the value instead"));
  });
}

void Dialogs::Answer(const cdp::SessionId& session, const Json& dialog) {
  const v1::DialogPolicy& policy = context_.dialogs;
  const absl::string_view type = dialog["type"].view();
  const std::string reply = policy.has_prompt_text() ? policy.prompt_text() : dialog["defaultPrompt"].text();
  context_.cdp.Post(session, "Page.handleJavaScriptDialog", {{"accept", !policy.dismiss()}, {"promptText", reply}});

  std::string text(type);
  if (!dialog["message"].view().empty()) {
    absl::StrAppend(&text, " \"", context_.journal.Clean(dialog["message"].view(), 400), "\"");
  }
  absl::StrAppend(&text, policy.dismiss() ? ": dismissed" : ": accepted");
  if (type == "prompt" && !policy.dismiss()) absl::StrAppend(&text, " with \"", reply, "\"");
  context_.journal.Note(v1::EVENT_KIND_DIALOG, text);
  if (type == "beforeunload" && policy.dismiss()) context_.expected.Meet(dialog["frameId"].view());
}

}  // namespace retake
