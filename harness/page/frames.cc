#include "harness/page/frames.h"

#include <algorithm>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

namespace retake {
namespace {

Frame& FrameOf(Tab& tab, absl::string_view id) {
  const auto found = std::ranges::find(tab.frames, id, &Frame::id);
  return found != tab.frames.end() ? *found : tab.frames.emplace_back(Frame{.id = std::string(id)});
}

void ForgetWorlds(Tab& tab, absl::FunctionRef<bool(const World&)> gone) {
  for (Frame& frame : tab.frames) {
    for (World* world : {&frame.main, &frame.isolated}) {
      if (gone(*world)) *world = World();
    }
  }
}

void NoteCommit(Tab& tab, const Json& frame) {
  tab.url = frame["unreachableUrl"].exists() ? frame["unreachableUrl"].text()
                                             : absl::StrCat(frame["url"].view(), frame["urlFragment"].view());
  ++tab.commits;
}

}  // namespace

Frames::Frames(PageContext& context, Tabs& tabs) {
  Expectations& expected = context.expected;
  const auto on = [&](const char* name, auto listener) {
    context.cdp.On(name, [&tabs, listener](const cdp::SessionId& session, const Json& event) {
      const Target* target = tabs.Find(session);
      if (target != nullptr && !target->is_worker()) listener(*target->tab, session, event);
    });
  };

  on("Page.frameAttached", [](Tab& tab, auto&, auto& event) {
    FrameOf(tab, event["frameId"].view()).parent_id = event["parentFrameId"].text();
  });
  on("Page.frameDetached", [&](Tab& tab, auto&, auto& event) {
    expected.Meet(event["frameId"].view());
    if (event["reason"].view() == "swap" || event["frameId"].view() == tab.id) return;
    std::erase_if(tab.frames, [&](const Frame& frame) { return frame.id == event["frameId"].view(); });
  });

  on("Runtime.executionContextCreated", [](Tab& tab, auto& session, auto& event) {
    const Json made = event["context"];
    const bool is_main = made["auxData"]["isDefault"].boolean();
    if (!is_main && made["name"].view() != kIsolatedWorld) return;
    Frame& frame = FrameOf(tab, made["auxData"]["frameId"].view());
    (is_main ? frame.main : frame.isolated) = World{session, made["id"].integer()};
  });
  on("Runtime.executionContextDestroyed", [](Tab& tab, auto& session, auto& event) {
    ForgetWorlds(tab,
                 [&](const World& world) { return world == World{session, event["executionContextId"].integer()}; });
  });
  on("Runtime.executionContextsCleared", [](Tab& tab, auto& session, auto&) {
    ForgetWorlds(tab, [&](const World& world) { return world.session == session; });
  });

  on("Page.frameRequestedNavigation", [&](Tab&, auto&, auto& event) {
    const absl::string_view url = event["url"].view();
    const bool loads = absl::StartsWith(url, "http") || absl::StartsWith(url, "file:") ||
                       absl::StartsWith(url, "blob:") || absl::StartsWith(url, "data:") ||
                       absl::StartsWith(url, "about:");
    if (loads && event["disposition"].view() == "currentTab") expected.Add(event["frameId"].view());
  });
  on("Page.frameStartedNavigating", [&](Tab& tab, auto&, auto& event) {
    if (event["frameId"].view() == tab.id) expected.Add(tab.id);
  });
  on("Page.frameNavigated", [&](Tab& tab, auto&, auto& event) {
    expected.Meet(event["frame"]["id"].view());
    if (event["frame"]["id"].view() != tab.id) return;
    NoteCommit(tab, event["frame"]);
    tab.frames.resize(1);
    if (tabs.all().size() == 1) context.journal.NoteNewDocument();
  });
  // With site isolation, a tab that opens in the background may have its document before we can listen.
  tabs.OnAttach([&context](const Target& target) {
    if (target.kind != Target::kTab || target.tab->number == 1) return;
    context.cdp.Post(target.session, "Page.getFrameTree", {}, [&context, tab = target.tab](const auto& tree) {
      if (!tree.ok() || tab->commits > 0) return;
      const Json frame = (*tree)["frameTree"]["frame"];
      if (!absl::StartsWith(frame["url"].view(), "http")) return;
      NoteCommit(*tab, frame);
      context.expected.Meet(tab->id);
    });
  });
  on("Page.navigatedWithinDocument", [&](Tab& tab, auto&, auto& event) {
    if (event["frameId"].view() == tab.id) tab.url = event["url"].text();
    if (event["navigationType"].view() != "historyApi") expected.Meet(event["frameId"].view());
  });
  on("Page.frameStoppedLoading", [&](Tab&, auto&, auto& event) { expected.Meet(event["frameId"].view()); });
}

}  // namespace retake
