// A Playwright trace. Its calls are named as in Playwright's protocol, not as in its API.

#include <algorithm>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <boost/url/parse.hpp>
#include <boost/url/url.hpp>

#include "base/text.h"
#include "flow/import/formats.h"
#include "flow/import/playwright_calls.h"
#include "harness/actions/vocabulary.h"

namespace retake::import {
namespace {

// Whether a call only reads, waits as Retake's settling does, or sets up Playwright itself.
bool IsBookkeeping(const PlaywrightCall& call) {
  const absl::string_view owner = call.before.json["class"].view();
  const absl::string_view method = call.before.json["method"].view();
  const auto owners = {"Tracing", "Browser", "BrowserType", "Request", "Response", "Artifact", "Stream", "LocalUtils"};
  const auto prefixes = {"is",
                         "get",
                         "query",
                         "inner",
                         "text",
                         "title",
                         "content",
                         "inputValue",
                         "bounding",
                         "aria",
                         "waitFor",
                         "__",
                         "expect",
                         "newPage",
                         "close",
                         "dispose",
                         "setDefault",
                         "updateSubscription",
                         "cookies",
                         "storageState",
                         "jsonValue",
                         "frameElement",
                         "ownerFrame",
                         "resolveSelector",
                         "snapshotForAI",
                         "highlight",
                         "screenshot",
                         "consoleMessages",
                         "pageErrors",
                         "requests"};
  return std::ranges::count(owners, owner) > 0 ||
         std::ranges::any_of(prefixes, [&](const char* prefix) { return absl::StartsWith(method, prefix); });
}

std::string PlaywrightKey(absl::string_view key) { return absl::StrReplaceAll(key, {{"ControlOrMeta", "Control"}}); }

class PlaywrightConverter {
 public:
  PlaywrightConverter(const Json& options, RunBuilder& run) : base_url_(options["baseURL"].text()), run_(run) {}

  void Convert(const PlaywrightCall& call) {
    const Json& row = call.before.json;
    const std::string method = row["method"].text();
    if (method == "tracingGroup") run_.Say(FirstOf(row, {"title", "apiName"}).view());
    if (!call.error.empty())
      run_.Say(absl::StrCat("(in the trace, ", method, " failed: ", Shorten(call.error, 200), ")"));
    run_.Convert(call.before.place, method, row["params"], [&](Fields& params) {
      if (row["class"].view() == "Dialog") return AnswerDialog(method, params);
      // An element handle has no selector, but the trace may show its element.
      const bool has_element = params.Has("selector") || row["class"].view() == "ElementHandle";
      has_element ? AddElementCall(method, call, params) : AddPageCall(method, call, params);
    });
  }

 private:
  void AnswerDialog(absl::string_view method, Fields& params) {
    if (method != "accept" || run_.last() == nullptr) return;
    v1::DialogPolicy& policy = *run_.last()->step.action.mutable_dialogs();
    if (params.Has("promptText")) policy.set_prompt_text(params.Text("promptText"));
  }

  std::string WholeUrl(const std::string& url) const {
    const auto base = boost::urls::parse_uri(base_url_);
    const auto reference = boost::urls::parse_uri_reference(url);
    boost::urls::url whole;
    return base && reference && boost::urls::resolve(*base, *reference, whole) ? std::string(whole.buffer()) : url;
  }

  static v1::Action ClickOf(const v1::Target& target, int count, Fields& params) {
    std::vector<std::string> modifiers = params.Keys("modifiers");
    std::ranges::transform(modifiers, modifiers.begin(), PlaywrightKey);
    return make::Click(target, params.Take(make::ButtonNamed(params["button"].view())),
                       static_cast<int>(std::clamp(params.Number("clickCount", count), 1.0, 100.0)), modifiers);
  }

  void AddPageCall(absl::string_view method, const PlaywrightCall& call, Fields& params) {
    if (!IsBookkeeping(call) && !absl::StartsWith(method, "keyboard")) focused_.clear();
    if (params["key"].view() == "Tab") focused_.clear();
    if (method == "goto") return run_.Open(WholeUrl(params.Text("url")));
    if (method == "goBack") return run_.Add(make::Back());
    if (method == "goForward") return run_.Add(make::Forward());
    if (method == "reload") return run_.Add(make::Reload());
    if (method == "waitForTimeout")
      return run_.Add(make::Wait(params.Number(params.Has("waitTimeout") ? "waitTimeout" : "timeout") / 1000));
    if (method == "keyboardPress") return run_.Add(make::Press(PlaywrightKey(params.Text("key"))));
    if (method == "keyboardType" || method == "keyboardInsertText") return run_.Add(make::Type(params.Text("text")));
    if (method == "keyboardDown") return run_.KeyDown(params.Text("key"));
    if (method == "keyboardUp") return run_.KeyUp(params.Text("key"));
    if (method == "mouseClick" || method == "touchscreenTap")
      return run_.Add(ClickOf(params.Point("x", "y"), 1, params));
    if (method == "mouseMove") return run_.Add(make::Hover(params.Point("x", "y")));
    if (method == "mouseDown")
      return run_.Add(make::MouseDown({}, params.Take(make::ButtonNamed(params["button"].view()))));
    if (method == "mouseUp")
      return run_.Add(make::MouseUp({}, params.Take(make::ButtonNamed(params["button"].view()))));
    if (method == "mouseWheel")
      return run_.Add(make::Wheel({}, params.Number("deltaX", 0), params.Number("deltaY", 0)));
    if (method == "dragAndDrop") {
      return run_.Add(make::Drag(params.Take(PlaywrightTarget(params.Text("source"), call, 0)),
                                 params.Take(PlaywrightTarget(params.Text("target"), call, 1))));
    }
    if (method == "setViewportSize") {
      const Json size = params["viewportSize"];
      const v1::Size viewport = params.Take(make::SizeOf(size["width"].number(), size["height"].number()));
      if (params.status().ok()) run_.ChangeViewport(viewport);
      return;
    }
    if (!IsBookkeeping(call)) params.Fail(kUnknownAction);
  }

  void AddElementCall(absl::string_view method, const PlaywrightCall& call, Fields& params) {
    const std::string selector = params["selector"].text();
    const auto target = [&] {
      v1::Target found = params.Take(PlaywrightTarget(selector, call));
      if (params.Has("position") && !found.has_point())
        *found.mutable_offset() = params.PointIn(params["position"], "position").point();
      if (absl::StrContains(selector, "internal:") && !found.has_text())
        run_.Say(absl::StrReplaceAll(selector, {{"internal:", ""}}));
      return found;
    };
    const auto add = [&](const v1::Action& action) {
      run_.Add(action);
      focused_ = action.press().key() == "Tab" ? "" : selector;
    };

    if (method == "click" || method == "tap") return add(ClickOf(target(), 1, params));
    if (method == "dblclick") return add(ClickOf(target(), 2, params));
    if (method == "check" || method == "uncheck") {
      const bool was_so_already =
          !call.log.empty() && call.error.empty() && !absl::StrContains(call.log, "click action");
      if (!was_so_already) add(ClickOf(target(), 1, params));
      return;
    }
    if (method == "fill") return add(make::Fill(target(), params.Text("value")));
    if (method == "selectOption") {
      const std::vector<Json> options = params["options"].items();
      const Json choice = options.size() == 1 ? FirstOf(options[0], {"valueOrLabel", "value", "label"}) : Json();
      if (!choice.exists()) params.Fail("Retake chooses one option, by its value or its label");
      return add(make::Fill(target(), choice.view()));
    }
    if (method == "hover" || method == "scrollIntoViewIfNeeded") return run_.Add(make::Hover(target()));
    if (method == "focus" || method == "type" || method == "press") {
      // Retake gives the focus by clicking, and for a button that is the same as the key.
      const bool needs_focus = focused_ != selector && selector != "body" && selector != "html";
      const bool is_button = call.element_tag == "button" || call.element_tag == "a";
      const bool activates = params["key"].view() == "Enter" || params["key"].view() == "Space";
      if (needs_focus && is_button && !activates)
        params.Fail("Retake cannot focus a button or a link without clicking it");
      if (needs_focus) add(make::Click(target()));
      if (method == "focus" || (needs_focus && is_button)) return;
      return add(method == "type" ? make::Type(params.Text("text")) : make::Press(PlaywrightKey(params.Text("key"))));
    }
    if (method == "setInputFiles") return params.Fail("the trace does not hold the files");
    const absl::string_view wanted = params[method == "expect" ? "expression" : "state"].view();
    if ((method == "waitForSelector" && wanted != "attached") || wanted == "to.be.visible" ||
        wanted == "to.be.hidden") {
      const bool hidden = wanted == "hidden" || wanted == "detached" || wanted == "to.be.hidden";
      const absl::StatusOr<v1::Target> found = PlaywrightTarget(selector, call);
      // Words alone may match more than the locator did, so they cannot show that it has gone.
      const bool goes = hidden != params.Flag("isNot", false);
      if (found.ok() && (found->has_selector() || !goes)) run_.Add(make::WaitFor(*found, goes));
      return;
    }
    if (!IsBookkeeping(call)) params.Fail(kUnknownAction);
  }

  std::string base_url_;
  RunBuilder& run_;
  // The selector of the element that has the focus, if that is known.
  std::string focused_;
};

void ApplyContextOptions(const Json& options, RunBuilder& run) {
  run.GuessViewport(1280, 720);
  const absl::StatusOr<v1::Size> viewport =
      make::SizeOf(options["viewport"]["width"].number(), options["viewport"]["height"].number());
  if (viewport.ok()) run.SetViewport(*viewport);
  v1::Settings& settings = run.draft().settings;
  const double scale = options["deviceScaleFactor"].number();
  if (scale != 1 && scale >= 0.5 && scale <= 4) settings.set_scale_factor(scale);
  if (options["colorScheme"].view() == "dark") settings.set_color_scheme(v1::COLOR_SCHEME_DARK);
  if (options["locale"].view() != "en-US") settings.set_locale(options["locale"].text());
  settings.set_time_zone(options["timezoneId"].text());
  settings.set_user_agent(options["userAgent"].text());
  settings.set_ignore_certificate_errors(options["ignoreHTTPSErrors"].boolean());
  // Playwright dismisses a dialog unless it is told to accept it.
  settings.mutable_dialogs()->set_dismiss(true);
  if (options["storageState"].exists()) run.Say("(the trace began with cookies and storage, which this flow lacks)");
}

}  // namespace

bool IsPlaywrightTrace(const std::vector<Located>& rows) {
  return std::ranges::any_of(rows, [](const Located& row) {
    return row.json["type"].view() == "context-options" ||
           (row.json["type"].view() == "before" && row.json["callId"].exists());
  });
}

void ReadPlaywrightTrace(const std::vector<Located>& rows, ZipArchive* archive, RunBuilder& run) {
  run.draft().format = "Playwright trace";
  const PlaywrightCalls trace = JoinPlaywrightRows(rows);
  const auto is_on_page = [](const PlaywrightCall& call) {
    return call.before.json["class"].view() == "Frame" || call.before.json["class"].view() == "Page";
  };
  if (std::ranges::none_of(trace.calls, is_on_page)) return;
  // Each browser context has a trace of its own, and starts afresh.
  run.last() == nullptr ? ApplyContextOptions(trace.options, run) : run.Add(make::Close());

  const auto picture = [&](const std::string& name) {
    return archive == nullptr || name.empty() ? std::nullopt : PictureFromBytes(archive->Read(name).value_or(""));
  };
  PlaywrightConverter converter(trace.options, run);
  for (const PlaywrightCall& call : trace.calls) {
    if (is_on_page(call)) run.Saw(picture(call.earlier_picture), call.url);
    converter.Convert(call);
  }
  run.Saw(picture(trace.last_picture));
}

}  // namespace retake::import
