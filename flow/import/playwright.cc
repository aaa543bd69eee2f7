// A Playwright trace. Its calls are named as in Playwright's protocol, not as in its API.

#include <algorithm>
#include <optional>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <boost/url/parse.hpp>
#include <boost/url/url.hpp>

#include "base/text.h"
#include "flow/import/formats.h"
#include "flow/import/playwright_calls.h"
#include "flow/import/playwright_options.h"
#include "flow/import/playwright_routes.h"
#include "harness/actions/vocabulary.h"

namespace retake::import {
namespace {

// Whether a call only reads, waits as Retake's settling does, or sets up Playwright itself.
bool IsBookkeeping(const PlaywrightCall& call) {
  static const std::vector<std::string> kOwners =
      absl::StrSplit("Tracing Browser BrowserType Request Response Artifact Stream LocalUtils Disposable", ' ');
  static const std::vector<std::string> kPrefixes = absl::StrSplit(
      "is get query inner text title content inputValue bounding aria waitForEventInfo __ newPage dispose setDefault "
      "updateSubscription cookies storageState jsonValue frameElement ownerFrame resolveSelector snapshotForAI "
      "highlight screenshot consoleMessages pageErrors requests setNetworkInterception setTestIdAttributeName",
      ' ');
  return std::ranges::count(kOwners, call.owner) > 0 || (call.owner != "Page" && call.method == "close") ||
         std::ranges::any_of(kPrefixes, [&](const std::string& prefix) { return call.method.starts_with(prefix); });
}

std::string PlaywrightKey(absl::string_view key) { return absl::StrReplaceAll(key, {{"ControlOrMeta", "Control"}}); }

std::vector<std::string> PlaywrightModifiers(const Fields& params) {
  std::vector<std::string> modifiers = params.Keys("modifiers");
  std::ranges::transform(modifiers, modifiers.begin(), PlaywrightKey);
  return modifiers;
}

// The expression that calls the function of an evaluate with its argument, after `first`. One that is no function
// stays.
std::string CallOfScript(Fields& params, absl::string_view first = "") {
  const std::string source = params.Text("expression");
  std::string script(absl::StripSuffix(absl::StripAsciiWhitespace(source), ";"));
  std::string argument = params["arg"].exists() ? params.Take(PlaywrightValue(params["arg"]["value"])) : "undefined";
  if (argument == "undefined") argument.clear();
  // Playwright for other languages does not say, and passes null for no argument.
  const bool is_function =
      params.Flag("isFunction", absl::StrContains(script.substr(0, script.find_first_of(".;{")), "=>") ||
                                    script.starts_with("function") || script.starts_with("async"));
  if (!is_function) return script;
  return absl::StrCat("(", script, absl::StrContains(script, "//") ? "\n" : "", ")(", first,
                      first.empty() || argument.empty() ? "" : ", ", argument, ")");
}

class PlaywrightConverter {
 public:
  PlaywrightConverter(const Json& options, RunBuilder& run) : base_url_(options["baseURL"].text()), run_(run) {}

  void Convert(const PlaywrightCall& call) {
    if (call.method == "tracingGroup") run_.Say(call.title);
    if (!call.error.empty() && call.owner != "Tracing")
      run_.Say(absl::StrCat("(in the trace, ", call.method, " failed: ", Shorten(call.error, 200), ")"));
    run_.Convert(call.place, call.method, call.params, [&](Fields& params) {
      if (call.owner == "Dialog") return AnswerDialog(call.method, params);
      if (call.owner == "Route") return RefuseChangedRequest(call.method, params);
      if (FollowTabs(call) || IsBookkeeping(call) || AddSetting(call, params)) return;
      if (!call.page.empty()) run_.UseTab(call.page);
      if (call.method == "expect") return AddAssertion(call, params);
      // An element handle has no selector, but the trace may show its element.
      const bool has_element = params.Has("selector") || call.owner == "ElementHandle";
      has_element ? AddElementCall(call, params) : AddPageCall(call, params);
    });
  }

  // The origin of the first page.
  const std::string& site() const { return site_; }

 private:
  void AnswerDialog(absl::string_view method, Fields& params) {
    if (method != "accept" || run_.last() == nullptr) return;
    v1::DialogPolicy& policy = *run_.last()->step.action.mutable_dialogs();
    if (params.Has("promptText")) policy.set_prompt_text(params.Text("promptText"));
  }

  // What a route answered is in the flow's mocks.
  static void RefuseChangedRequest(absl::string_view method, Fields& params) {
    if (method == "continue" &&
        (params.Has("url") || params.Has("method") || params.Has("headers") || params.Has("postData")))
      params.Fail("a mock cannot change a request");
  }

  // Whether the call is about tabs alone.
  bool FollowTabs(const PlaywrightCall& call) {
    if (call.method == "newPage") {
      awaits_new_page_ = true;
    } else if (call.method == "on page") {
      if (std::exchange(closed_last_tab_, false))
        run_.NoteDifference("ends the launch, so the next page lacks its cookies and storage");
      std::exchange(awaits_new_page_, false) && !call.params["openerPageId"].exists() ? run_.OpenTab(call.page)
                                                                                      : run_.UseTab(call.page);
    } else if (call.method == "on close") {
      run_.ForgetTab(call.page);
    } else if (call.owner == "Page" && call.method == "close") {
      run_.CloseTab(call.page);
      closed_last_tab_ = run_.tabs().empty() && run_.last() != nullptr && run_.last()->step.action.has_close();
    } else if (call.method == "bringToFront") {
      run_.UseTab(call.page);
    } else {
      return false;
    }
    focused_.clear();
    return true;
  }

  // Whether the call changes an option of the context or the page.
  bool AddSetting(const PlaywrightCall& call, Fields& params) {
    const bool has_begun = run_.last() != nullptr;
    if (call.method == "setOffline" && has_begun) {
      v1::Action action;
      action.mutable_network()->set_offline(params.Flag("offline", false));
      run_.Add(action);
      return true;
    }
    const auto methods = {"setOffline",    "emulateMedia",   "setExtraHTTPHeaders",
                          "addInitScript", "setGeolocation", "grantPermissions"};
    if (std::ranges::count(methods, call.method) == 0) return false;
    if (has_begun) {
      params.Fail("a flow's settings hold from its launch on, and this came later");
      return true;
    }
    for (const auto& [name, value] : call.params.members()) {
      if (name != "origin") ApplyPlaywrightOption(name, value, call.place, run_);
    }
    return true;
  }

  void AddAssertion(const PlaywrightCall& call, Fields& params) {
    for (const v1::Action& action : params.Take(PlaywrightAssertion(call.params, site_))) run_.Add(action);
    for (const Json& expected : params["expectedText"].items()) {
      if (params.status().ok() && absl::StrContains(expected["string"].view(), '*'))
        return run_.NoteDifference("the * in its text stands for any text");
    }
  }

  void Visit(const std::string& url) {
    const auto base = boost::urls::parse_uri(base_url_);
    const auto reference = boost::urls::parse_uri_reference(url);
    boost::urls::url resolved;
    const std::string whole =
        base && reference && boost::urls::resolve(*base, *reference, resolved) ? std::string(resolved.buffer()) : url;
    if (site_.empty() && whole.starts_with("http"))
      site_ = whole.substr(0, whole.find_first_of("/?#", sizeof "http://"));
    run_.Open(whole);
  }

  void AddClick(const PlaywrightCall& call, const v1::Target& target, int count, Fields& params) {
    run_.Add(make::Click(target, params.Take(make::ButtonNamed(params["button"].view())),
                         static_cast<int>(std::clamp(params.Number("clickCount", count), 1.0, 100.0)),
                         PlaywrightModifiers(params)));
    const bool is_tap = call.method == "tap" || call.method == "touchscreenTap";
    if (run_.draft().settings.touch() && !is_tap && !std::exchange(has_named_taps_, true))
      run_.NoteDifference("on the flow's touch screen, this and the later clicks are taps");
  }

  // A trial only waits until the action could be done.
  void AddTrial(const v1::Target& target) {
    run_.Add(make::WaitFor(target));
    run_.NoteDifference("is a trial, so it only waits for the element");
  }

  void AddDrag(const PlaywrightCall& call, Fields& params) {
    const auto end = [&](const char* key, const char* position, size_t point) {
      v1::Target target = params.Take(PlaywrightTarget(params.Text(key), call, point));
      if (params.Has(position) && !target.has_point())
        *target.mutable_offset() = params.PointIn(params[position], position).point();
      target.set_force(params.Flag("force", false));
      return target;
    };
    const v1::Target from = end("source", "sourcePosition", 0);
    if (params.Flag("trial", false)) return AddTrial(from);
    run_.Add(make::Drag(from, end("target", "targetPosition", 1)));
  }

  void AddPicture(Fields& params) {
    v1::Action action = make::Screenshot();
    action.mutable_screenshot()->set_full_page(params.Flag("fullPage", false));
    if (const Json selector = params["locator"]["selector"]; selector.exists()) {
      *action.mutable_screenshot()->mutable_target() = params.Take(PlaywrightTarget(selector.view(), {}));
    }
    run_.Add(action);
  }

  void AddPageCall(const PlaywrightCall& call, Fields& params) {
    const std::string& method = call.method;
    focused_.clear();
    if (method == "goto") return Visit(params.Text("url"));
    if (method == "goBack") return run_.Add(make::Back());
    if (method == "goForward") return run_.Add(make::Forward());
    if (method == "reload") return run_.Add(make::Reload());
    if (method == "waitForTimeout")
      return run_.Add(make::Wait(params.Number(params.Has("waitTimeout") ? "waitTimeout" : "timeout") / 1000));
    if (method == "keyboardPress") return run_.Add(make::Press(PlaywrightKey(params.Text("key"))));
    if (method == "keyboardType" || method == "keyboardInsertText") return run_.Add(make::Type(params.Text("text")));
    if (method == "keyboardDown") return run_.KeyDown(params.Text("key"));
    if (method == "keyboardUp") return run_.KeyUp(params.Text("key"));
    if (method == "mouseClick" || method == "touchscreenTap") return AddClick(call, params.Point("x", "y"), 1, params);
    if (method == "mouseMove") return run_.Add(make::Hover(params.Point("x", "y")));
    if (method == "mouseDown")
      return run_.Add(make::MouseDown({}, params.Take(make::ButtonNamed(params["button"].view()))));
    if (method == "mouseUp")
      return run_.Add(make::MouseUp({}, params.Take(make::ButtonNamed(params["button"].view()))));
    if (method == "mouseWheel")
      return run_.Add(make::Wheel({}, params.Number("deltaX", 0), params.Number("deltaY", 0)));
    if (method == "dragAndDrop") return AddDrag(call, params);
    if (method == "expectScreenshot") return AddPicture(params);
    if (method.starts_with("evaluateExpression") && call.owner == "Frame")
      return run_.Add(Evaluation(CallOfScript(params)));
    if (method == "waitForFunction") return run_.Add(AwaitCondition(CallOfScript(params)));
    if (method != "setViewportSize") return params.Fail(kUnknownAction);
    const Json size = params["viewportSize"];
    const v1::Size viewport = params.Take(make::SizeOf(size["width"].number(), size["height"].number()));
    if (params.status().ok()) run_.ChangeViewport(viewport);
  }

  v1::Target TargetOf(const PlaywrightCall& call, Fields& params) {
    const absl::string_view selector = params["selector"].view();
    v1::Target target = params.Take(PlaywrightTarget(selector, call));
    if (params.Has("position") && !target.has_point())
      *target.mutable_offset() = params.PointIn(params["position"], "position").point();
    target.set_force(params.Flag("force", false));
    if (absl::StrContains(selector, "internal:") && (target.has_selector() || target.has_point()))
      run_.Say(absl::StrReplaceAll(selector, {{"internal:", ""}}));
    return target;
  }

  void AddElementCall(const PlaywrightCall& call, Fields& params) {
    const std::string& method = call.method;
    const std::string selector = params["selector"].text();
    const bool has_focus = !selector.empty() && std::exchange(focused_, "") == selector;
    const auto target = [&] { return TargetOf(call, params); };
    if (params.Flag("trial", false)) return AddTrial(target());
    if (method == "click" || method == "tap") return AddClick(call, target(), 1, params);
    if (method == "dblclick") return AddClick(call, target(), 2, params);
    if (method == "check" || method == "uncheck") {
      const bool was_so_already =
          !call.log.empty() && call.error.empty() && !absl::StrContains(call.log, "click action");
      if (!was_so_already) AddClick(call, target(), 1, params);
      return;
    }
    if (method == "fill") {
      focused_ = selector;
      return run_.Add(make::Fill(target(), params.Text("value")));
    }
    if (method == "selectOption") {
      const std::vector<Json> options = params["options"].items();
      const Json choice = options.size() == 1 ? FirstOf(options[0], {"valueOrLabel", "value", "label"}) : Json();
      if (!choice.exists()) params.Fail("Retake chooses one option, by its value or its label");
      return run_.Add(make::Fill(target(), choice.view()));
    }
    if (method == "hover") return run_.Add(Holding(make::Hover(target()), PlaywrightModifiers(params)));
    if (method == "scrollIntoViewIfNeeded") return run_.Add(ScrollIntoView(target()));
    if (method == "focus" || method == "blur")
      return run_.Add(Evaluation(absl::StrCat("(element) => element.", method, "()"), target()));
    if (method == "type" || method == "press") {
      // As Playwright gives the focus: with no click, and with the caret at the start.
      constexpr char kFocus[] =
          "(e) => e.matches(':focus') || (e.focus(), e.matches('input') && e.selectionStart && e.setSelectionRange(0, "
          "0))";
      if (!has_focus && selector != "body" && selector != "html") run_.Add(Evaluation(kFocus, target()));
      if (method == "type") focused_ = selector;
      return run_.Add(method == "type" ? make::Type(params.Text("text"))
                                       : make::Press(PlaywrightKey(params.Text("key"))));
    }
    if (method == "evalOnSelector")
      return run_.Add(Evaluation("(element) => " + CallOfScript(params, "element"), target()));
    if (method == "setInputFiles" || method == "setInputFilePaths")
      return params.Fail("the trace does not hold the files");
    method == "waitForSelector" ? AddWait(call, params) : params.Fail(kUnknownAction);
  }

  // Several of a locator's methods show only as a wait for their element, with a title that tells them apart.
  void AddWait(const PlaywrightCall& call, Fields& params) {
    const absl::string_view state = params["state"].view();
    const std::string title = absl::AsciiStrToLower(absl::StrReplaceAll(call.title, {{" ", ""}}));
    if (state == "attached") {
      if (absl::StrContains(title, "scrollintoview")) return run_.Add(ScrollIntoView(TargetOf(call, params)));
      if (absl::StrContains(title, "evaluate") || absl::StrContains(title, "selecttext"))
        params.Fail(absl::StrCat("the trace does not hold what ", Shorten(call.title, 60), " did to the element"));
      return;
    }
    if (state != "hidden" && state != "detached") return run_.Add(make::WaitFor(TargetOf(call, params)));
    const std::optional<v1::Target> target = EqualTarget(params["selector"].view());
    if (!target) return params.Fail("Retake has no equal of " + Shorten(params["selector"].view(), 120));
    run_.Add(make::WaitFor(*target, /*hidden=*/true));
  }

  std::string base_url_;
  RunBuilder& run_;
  std::string site_;
  // The selector of the field that the last step left the focus in, if it did.
  std::string focused_;
  bool awaits_new_page_ = false;
  bool closed_last_tab_ = false;
  bool has_named_taps_ = false;
};

void ApplyContextOptions(const PlaywrightCalls& trace, absl::string_view place, RunBuilder& run) {
  run.GuessViewport(1280, 720);
  for (const Json& size : {trace.options["viewport"], trace.first_viewport}) {
    const absl::StatusOr<v1::Size> viewport = make::SizeOf(size["width"].number(), size["height"].number());
    if (viewport.ok()) run.SetViewport(*viewport);
  }
  for (const auto& [name, value] : trace.options.members()) ApplyPlaywrightOption(name, value, place, run);
  // Playwright dismisses a dialog unless it is told to accept it.
  run.draft().settings.mutable_dialogs()->set_dismiss(true);
}

}  // namespace

bool IsPlaywrightTrace(const std::vector<Located>& rows) {
  return std::ranges::any_of(rows, [](const Located& row) {
    const absl::string_view type = row.json["type"].view();
    return type == "context-options" || ((type == "before" || type == "action") && row.json["callId"].exists()) ||
           (type == "action" && row.json["metadata"]["method"].exists());
  });
}

void ReadPlaywrightTrace(const PlaywrightTrace& trace, RunBuilder& run) {
  run.draft().format = "Playwright trace";
  const PlaywrightCalls joined = JoinPlaywrightRows(trace.rows);
  const auto is_on_page = [](const PlaywrightCall& call) { return call.owner == "Frame" || call.owner == "Page"; };
  if (std::ranges::none_of(joined.calls, is_on_page)) return;
  // Each browser context has a trace of its own, and starts afresh.
  const std::string options = SerializeJson(joined.options.value());
  if (run.last() == nullptr) {
    ApplyContextOptions(joined, trace.rows.front().place, run);
    run.draft().source_options = options;
  } else {
    if (!run.last()->step.action.has_close()) run.Add(make::Close());
    if (options != run.draft().source_options)
      run.Omit(trace.rows.front().place, "the options of a later context, which has those of the first");
  }
  const auto picture = [&](const std::string& name) {
    return trace.archive == nullptr || name.empty() ? std::nullopt
                                                    : PictureFromBytes(trace.archive->Read(name).value_or(""));
  };
  PlaywrightConverter converter(joined.options, run);
  for (const PlaywrightCall& call : joined.calls) {
    if (is_on_page(call)) run.Saw(picture(call.earlier_picture), call.url);
    converter.Convert(call);
  }
  run.Saw(picture(joined.last_picture));
  AddRouteMocks(trace, joined.calls, converter.site(), run);
}

}  // namespace retake::import
