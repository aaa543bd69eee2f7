#include "base/spawn.h"

#include <fcntl.h>
#include <sys/wait.h>

#include "tests/support/support.h"

namespace retake {
namespace {

TEST(Spawn, GivesAChildItsVariablesFolderAndOnlyItsDescriptors) {
  const Scratch scratch;
  const Descriptor output(open(scratch.Write("output", "").c_str(), O_WRONLY));
  const Descriptor input(open(scratch.Write("input", "heard\n").c_str(), O_RDONLY));
  const Descriptor withheld(fcntl(input.get(), F_DUPFD, 20));
  const std::string script = "cat <&3; echo $HOME >&4; ls input; test -e /dev/fd/$0 || echo withheld";
  const pid_t pid = Must(Spawn({.command = {"sh", "-c", script, std::to_string(withheld.get())},
                                .variables = {{"HOME", "replaced"}},
                                .descriptors = {input.get(), output.get(), output.get(), input.get(), output.get()},
                                .folder = scratch.path()},
                               "the shell"));
  EXPECT_EQ(getsid(pid), pid);
  ASSERT_EQ(waitpid(pid, nullptr, 0), pid);
  EXPECT_EQ(Contents(scratch / "output"), "heard\nreplaced\ninput\nwithheld\n");
}

TEST(Spawn, NamesWhatDidNotStart) {
  EXPECT_THAT(Spawn({.command = {"./no/such/program"}}, "the tool"),
              FailsWith(absl::StatusCode::kNotFound, "the tool: "));
}

}  // namespace
}  // namespace retake
