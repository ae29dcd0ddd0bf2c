// The plugins in a real controller manager, on a pendulum whose dynamics are written out here.

#include <gtest/gtest.h>

#include <cmath>
#include <control_msgs/msg/dynamic_joint_state.hpp>
#include <lifecycle_msgs/msg/state.hpp>
#include <std_msgs/msg/string.hpp>

#include "test/allocation_counter.hpp"
#include "test/rig.hpp"

namespace {

using Point = trajectory_msgs::msg::JointTrajectoryPoint;
using State = control_msgs::msg::DynamicJointState;

// 2 kg at 0.5 m, level at an angle of 0. A positive angle raises it.
constexpr double kInertia = 0.5 + 0.01, kLevelWeight = 9.81;
constexpr const char* kUrdf = R"(<robot name="pendulum"><link name="base"/>
  <link name="rod"><inertial><origin xyz="0.5 0 0"/><mass value="2"/>
    <inertia ixx="0.01" iyy="0.01" izz="0.01" ixy="0" ixz="0" iyz="0"/></inertial></link>
  <joint name="hinge" type="continuous">
    <parent link="base"/><child link="rod"/><axis xyz="0 -1 0"/></joint></robot>)";

class Pendulum : public testing::Test {
 protected:
  void start(const std::string& type, const Names& controllers,
             const std::vector<rclcpp::Parameter>& changes = {}) {
    ASSERT_TRUE(rig->load(type, changes));
    const auto node = rig->law->get_node();
    status_listener = node->create_subscription<std_msgs::msg::String>(
        "~/status", rclcpp::QoS(1).transient_local(),
        [this](const std_msgs::msg::String& message) { status = message.data; });
    state_listener = node->create_subscription<State>(
        "~/controller_state", 1, [this](const State& message) { state = message; });
    ASSERT_TRUE(rig->switch_to(controllers));
  }

  void place(double angle, double speed = 0) {
    rig->set("hinge/position", q = angle);
    rig->set("hinge/velocity", v = speed);
  }

  /// One cycle, in which the torque of the cycle before acts.
  void step() {
    rig->cycle();
    const double torque = rig->torque("hinge") - weight * std::cos(q);
    const double speed = v + kPeriod.seconds() * torque / kInertia;
    place(q + kPeriod.seconds() * speed, speed);
  }

  void run(double seconds) {
    for (double time = 0; time < seconds; time += kPeriod.seconds()) step();
  }

  void await_status(const std::string& text) {
    rig->until([&] { return status.find(text) != std::string::npos; }, [] {});
  }

  static bool active(const Rig::Controller& controller) {
    return controller->get_lifecycle_state().id() ==
           lifecycle_msgs::msg::State::PRIMARY_STATE_ACTIVE;
  }

  void expect_held_near(double angle, double tolerance) {
    run(1);
    EXPECT_NEAR(q, angle, tolerance);
    const double held = q;
    place(held + 0.01);  // A floating arm would stay where it is put.
    run(1);
    EXPECT_NEAR(q, held, 1e-4);
  }

  std::shared_ptr<Rig> rig =
      std::make_shared<Rig>(std::make_shared<rclcpp::executors::SingleThreadedExecutor>(), kUrdf,
                            Names{"hinge"}, Names{TEST_FOLDER "/pendulum.yaml"});
  double q = 0, v = 0, weight = kLevelWeight;
  std::string status;
  State state;
  rclcpp::SubscriptionBase::SharedPtr status_listener, state_listener;
};

class EachLaw : public Pendulum, public testing::WithParamInterface<std::string> {
 protected:
  /// Plain PD sags until its spring carries the weight.
  double sag(double angle) const {
    return GetParam() == "PdController" ? kLevelWeight * std::cos(angle) / 900 : 0;
  }
};

INSTANTIATE_TEST_SUITE_P(Plugins, EachLaw,
                         testing::Values("PdController", "PdGravityController",
                                         "ComputedTorqueController", "AdaptiveController"));

TEST_P(EachLaw, HoldsTheMeasuredPositionOnActivation) {
  place(0.7);
  start(GetParam(), {kLaw});
  await_status("waiting");
  expect_held_near(0.7, 1e-4);
}

TEST_P(EachLaw, FollowsTheStockTrajectoryController) {
  start(GetParam(), {kLaw, kFront});
  rig->move_to(0.5, 1);
  run(0.5);
  EXPECT_NEAR(q, 0.25 - sag(0.25), 0.005);
  run(1.5);
  EXPECT_NEAR(q, 0.5 - sag(0.5), 5e-4);
  await_status("tracking");
}

TEST_P(EachLaw, UpdateNeitherAllocatesNorLocks) {
  start(GetParam(), {kLaw, kFront});
  const auto cycles = [&](bool with_front) {
    for (int i = 0; i < 100; ++i) {
      rig->tick();
      if (with_front) rig->front->update(rig->time, kPeriod);
      const Counts found = counted([&] { rig->law->update(rig->time, kPeriod); });
      ASSERT_EQ(found.allocations, 0);
      ASSERT_EQ(found.locks, 0);
    }
  };
  const Counts of_manager = counted([&] { rig->get_loaded_controllers(); });
  ASSERT_GT(of_manager.allocations, 0) << "The counter does not see into shared libraries.";
  ASSERT_GT(of_manager.locks, 0);
  rig->move_to(0.01, 0.1);
  cycles(true);
  await_status("tracking");
  cycles(false);
  await_status("holding: The reference stopped coming.");
  ASSERT_TRUE(rig->switch_to({}, {kFront}));
  rig->send("/torque_law/reference", Point().set__positions({0.01}));
  cycles(false);
  rig->set(kRunning, 0);
  cycles(false);
  await_status("released: The reference stopped coming.");
}

TEST_F(Pendulum, LeavesOutTheGravityThatTheRobotAdds) {
  weight = 0;
  start("ComputedTorqueController", {kLaw, kFront}, {{"robot.adds_gravity", true}});
  run(0.1);
  EXPECT_NEAR(rig->torque("hinge"), 0, 1e-9);
  rig->move_to(0.3, 1);
  expect_held_near(0.3, 1e-4);
}

TEST_F(Pendulum, SpeedScalingSlowsTheMotionAndAddsNoError) {
  start("ComputedTorqueController", {kLaw, kFront});
  rig->set(kScaling, 0.25);
  rig->move_to(0.5, 1);
  run(2);
  EXPECT_NEAR(q, 0.25, 0.003);
}

TEST_F(Pendulum, HoldsWhenTheTrajectoryControllerIsDeactivatedInMidMotion) {
  start("ComputedTorqueController", {kLaw, kFront});
  rig->move_to(0.5, 1);
  run(0.5);
  ASSERT_TRUE(rig->switch_to({}, {kFront}));
  EXPECT_TRUE(active(rig->law));
  expect_held_near(0.25, 0.01);
}

TEST_F(Pendulum, BrakesAndHoldsPastTheSpeedLimit) {
  start("ComputedTorqueController", {kLaw, kFront});
  rig->move_to(2, 1);
  run(0.6);
  await_status("holding: hinge turns at 1.5");
  // The quintic reaches that speed at 0.111 rad. Damping at 50/s then takes 1.5 / 50 rad more.
  expect_held_near(0.111 + 0.03, 0.015);
}

TEST_F(Pendulum, ABadMessageEndsInHolding) {
  ASSERT_NO_FATAL_FAILURE(start("PdGravityController", {kLaw}));
  for (const auto& positions : {std::vector<double>{NAN}, {0.0, 0.0}, {}}) {
    rig->send("/torque_law/reference", Point().set__positions(positions));
    expect_held_near(0, 1e-3);
    await_status("holding: The reference needs a finite position");
    ASSERT_TRUE(rig->switch_to({kLaw}, {kLaw}));
    await_status("waiting");
  }
}

TEST_F(Pendulum, AReferenceFromBeforeActivationIsIgnored) {
  ASSERT_TRUE(rig->load("PdGravityController"));
  rig->send("/torque_law/reference", Point().set__positions({0.04}));
  ASSERT_TRUE(rig->switch_to({kLaw}));
  expect_held_near(0, 1e-4);
}

TEST_F(Pendulum, StopDeactivatesTheChainSoThatPlayFindsNothingToRestore) {
  start("ComputedTorqueController", {kLaw, kFront});
  rig->move_to(0.5, 1);
  run(0.3);
  rig->set(kRunning, 0);
  rig->cycle();
  EXPECT_FALSE(active(rig->law));
  EXPECT_FALSE(active(rig->front));
  await_status("released: The robot's program is not running.");

  place(-0.4);  // A person jogs the arm, and presses Play.
  rig->set(kRunning, 1);
  rig->tick();
  ASSERT_TRUE(rig->switch_to({kLaw, kFront}));
  expect_held_near(-0.4, 1e-4);
}

TEST_F(Pendulum, DeactivationLeavesOnlyTheWeight) {
  start("ComputedTorqueController", {kLaw});
  place(0.03);
  rig->cycle();
  ASSERT_TRUE(rig->switch_to({}, {kLaw}));
  rig->tick();
  EXPECT_NEAR(rig->torque("hinge"), kLevelWeight * std::cos(0.03), 1e-9);
  await_status("released");
}

TEST_F(Pendulum, TheStateShowsReferenceErrorTorqueAndWhatIsLearnt) {
  weight = 1.1 * kLevelWeight;
  start("AdaptiveController", {kLaw, kFront},
        {{"gains.adapt", "named"},
         {"gains.bounded", false},
         {"gains.named_rates.names", Names{"hinge/mx"}},
         {"gains.named_rates.values", std::vector<double>{0.5}}});
  rig->move_to(0.2, 1);
  run(10);  // The estimate converges at 0.5 × 9.6² / 60 = 0.77 per second.
  const auto settled = rig->time;
  rig->until([&] { return rclcpp::Time(state.header.stamp) > settled; }, [&] { step(); });
  ASSERT_EQ(state.joint_names, Names{"hinge"});
  std::map<std::string, double> values;
  const auto& row = state.interface_values[0];
  for (std::size_t i = 0; i < row.values.size(); ++i)
    values[row.interface_names[i]] = row.values[i];
  EXPECT_EQ(values.size(), 3u + 12u);
  EXPECT_NEAR(values.at("reference"), 0.2, 1e-12);
  EXPECT_NEAR(values.at("error"), 0.2 - q, 1e-6);
  EXPECT_NEAR(values.at("torque"), weight * std::cos(0.2), 1e-3);
  EXPECT_NEAR(values.at("mx"), 1.1, 1e-3);
}

class BadParameter : public Pendulum, public testing::WithParamInterface<rclcpp::Parameter> {};

INSTANTIATE_TEST_SUITE_P(Plugins, BadParameter,
                         testing::Values(rclcpp::Parameter("joints", Names{"elbow"}),
                                         rclcpp::Parameter("gains.kp", std::vector{1.0, 2.0}),
                                         rclcpp::Parameter("gains.kd", std::vector{-1.0}),
                                         rclcpp::Parameter("limits.torque_nm",
                                                           std::vector<double>{})));

TEST_P(BadParameter, IsRefusedAtConfiguration) {
  EXPECT_FALSE(rig->load("PdController", {GetParam()}));
}

}  // namespace

int main(int count, char** arguments) {
  testing::InitGoogleTest(&count, arguments);
  start_ros();
  const int failed = RUN_ALL_TESTS();
  rclcpp::shutdown();
  return failed;
}
