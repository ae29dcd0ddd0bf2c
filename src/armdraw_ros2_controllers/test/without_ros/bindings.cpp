// The laws and their loop as the Python module native_laws, for the tests.

#include <pybind11/eigen.h>
#include <pybind11/stl.h>

#include "laws/adaptive.hpp"
#include "laws/effort_loop.hpp"
#include "laws/position_guard.hpp"

namespace py = pybind11;
using namespace armdraw;

namespace {

template <typename Field>
void read(const py::dict& values, const char* key, Field& field) {
  field = values[key].cast<Field>();
}

#define READ(into, key) read(values, #key, into.key)

std::unique_ptr<Law> make_law(Dynamics& dynamics, const std::string& name, const py::dict& values,
                              double period) {
  if (name == "adaptive") {
    AdaptiveGains gains{};
    READ(gains, slope), READ(gains, kd), READ(gains, adapt), READ(gains, link_rate);
    READ(gains, payload_rate), READ(gains, link_size), READ(gains, viscous_rate);
    READ(gains, coulomb_rate), READ(gains, coulomb_speed), READ(gains, named_rates);
    READ(gains, initial), READ(gains, bounded), READ(gains, max_extra_mass);
    READ(gains, max_friction);
    return std::make_unique<Adaptive>(dynamics, gains, period);
  }
  FeedbackGains gains;
  READ(gains, kp), READ(gains, kd);
  if (name == "pd") return std::make_unique<Pd>(dynamics, gains);
  if (name == "pd-gravity") return std::make_unique<PdGravity>(dynamics, gains);
  if (name == "computed-torque") return std::make_unique<ComputedTorque>(dynamics, gains);
  throw std::invalid_argument("There is no native law " + name);
}

std::unique_ptr<EffortLoop> make_loop(Dynamics& dynamics, const std::string& name,
                                      const py::dict& gains, double period,
                                      const py::dict& values) {
  LoopSettings loop{};
  READ(loop, torque_nm), READ(loop, speed_rad_s), READ(loop, error_rad), READ(loop, saturation_s);
  READ(loop, reference_timeout_s), READ(loop, hold_bandwidth), READ(loop, robot_adds_gravity);
  READ(loop, robot_holds_itself);
  return std::make_unique<EffortLoop>(dynamics, make_law(dynamics, name, gains, period), loop,
                                      period);
}

}  // namespace

PYBIND11_MODULE(native_laws, module) {
  using Names = std::vector<std::string>;
  const auto copy = py::return_value_policy::copy;
  const auto keeps_dynamics = py::keep_alive<1, 2>();

  py::class_<Dynamics>(module, "Dynamics")
      .def(py::init<std::string, Names, std::vector<double>, Eigen::Vector3d>())
      .def("inverse_dynamics", &Dynamics::inverse_dynamics, copy);

  py::class_<Reference>(module, "Reference")
      .def(py::init([](const Vector& q, const Vector& v, const Vector& a) {
        Reference reference(q.size());
        reference.q = q, reference.v = v, reference.a = a;
        return reference;
      }));

  py::class_<RobotState>(module, "RobotState")
      .def(py::init([](const Vector& q, const Vector& v, double scaling, bool program_running) {
        RobotState robot(q.size());
        robot.q = q, robot.v = v, robot.scaling = scaling, robot.program_running = program_running;
        return robot;
      }));

  py::class_<PositionGuard>(module, "PositionGuard")
      .def(py::init<Eigen::Index>())
      .def("update",
           [](PositionGuard& guard, const RobotState& robot, const std::optional<Vector>& command) {
             return Vector(guard.update(robot, command ? &*command : nullptr));
           })
      .def("fault", &PositionGuard::fault);

  py::class_<Law>(module, "Law")
      .def(py::init(&make_law), keeps_dynamics)
      .def("torque", &Law::torque, copy)
      .def("estimates", &Law::estimates, copy)
      .def("estimate_names", &Law::estimate_names);

  py::class_<EffortLoop>(module, "EffortLoop")
      .def(py::init(&make_loop), keeps_dynamics)
      .def("update", &EffortLoop::update, copy)
      .def("release", &EffortLoop::release, copy)
      .def("law", &EffortLoop::law, py::return_value_policy::reference_internal)
      .def("status", [](const EffortLoop& loop, const Names& joints) {
        return describe(loop.status(), joints);
      });
}
