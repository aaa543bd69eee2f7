#include "harness/page/dialogs.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

#include "harness/page/downloads.h"

namespace retake {

Dialogs::Dialogs(PageContext& context, Tabs& tabs, Runtime& runtime) : context_(context) {
  cdp::Connection& cdp = context_.cdp;
  tabs.OnAttach([&](const Target& target) {
    if (target.is_worker()) return;
    cdp.Post(target.session, "Page.setInterceptFileChooserDialog", {{"enabled", true}});
    if (target.kind != Target::kTab || target.tab->number > 1) return;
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
  const std::string message = context_.journal.Clean(dialog["message"].view(), 400);
  const bool is_question = type == "confirm" || type == "prompt";
  const bool dismiss =
      policy.dismiss() || (is_question && policy.only_listed() && std::ranges::count(policy.questions(), message) == 0);
  const std::string reply = policy.has_prompt_text() ? policy.prompt_text() : dialog["defaultPrompt"].text();
  context_.cdp.Post(session, "Page.handleJavaScriptDialog", {{"accept", !dismiss}, {"promptText", reply}});

  std::string text(type);
  if (!message.empty()) absl::StrAppend(&text, " \"", message, "\"");
  absl::StrAppend(&text, dismiss ? ": dismissed" : ": accepted");
  if (type == "prompt" && !dismiss) absl::StrAppend(&text, " with \"", reply, "\"");
  if (v1::Event* event = context_.journal.Note(v1::EVENT_KIND_DIALOG, text)) {
    if (is_question) event->set_question(message);
    event->set_dismissed(dismiss);
  }
  if (type == "beforeunload" && dismiss) context_.expected.Meet(dialog["frameId"].view());
}

}  // namespace retake
