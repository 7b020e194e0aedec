// The peers in C++. Usage: native WHAT BUDGET FEATURES SIGMA. Prints the median microseconds of one operation.
#include <dlib/matrix.h>
#include <dlib/revision.h>
#include <dlib/svm/kernel.h>
#include <dlib/svm/krls.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <iostream>
#include <random>
#include <string>
#include <vector>

// dlib declares a part of CBLAS itself, which clashes with cblas.h.
extern "C" {
void dsymv_(const char*, const int*, const double*, const double*, const int*, const double*, const int*,
            const double*, double*, const int*);
void dsyr_(const char*, const int*, const double*, const double*, const int*, double*, const int*);
char* openblas_get_config();
}

namespace {

std::mt19937_64 generator(1);

double gaussian() { return std::normal_distribution<double>()(generator); }

double median_microseconds(const std::function<void()>& operation) {
  using Clock = std::chrono::steady_clock;
  std::vector<double> rounds;
  for (int round = 0; round < 5; round++) {
    auto start = Clock::now();
    long count = 0;
    for (; Clock::now() - start < std::chrono::milliseconds(400); count += 16) {
      for (int i = 0; i < 16; i++) operation();
    }
    rounds.push_back(std::chrono::duration<double, std::micro>(Clock::now() - start).count() / count);
  }
  std::sort(rounds.begin(), rounds.end());
  return rounds[rounds.size() / 2];
}

struct Symmetric {
  int size, stride;
  const char* triangle;
  std::vector<double> cells;

  Symmetric(int size, int stride, const char* triangle)
      : size(size), stride(stride), triangle(triangle), cells(size_t(size) * stride) {
    for (int i = 0; i < size; i++) cells[size_t(i) * stride + i] = 1;
  }

  void multiply(const std::vector<double>& x, std::vector<double>& out) const {
    const int step = 1;
    const double one = 1, zero = 0;
    dsymv_(triangle, &size, &one, cells.data(), &stride, x.data(), &step, &zero, out.data(), &step);
  }

  void update(double gain, const std::vector<double>& x) {
    const int step = 1;
    dsyr_(triangle, &size, &gain, x.data(), &step, cells.data(), &stride);
  }
};

// Only the three BLAS calls that a sample needs, in whichever layout OpenBLAS likes best.
double blas_update(bool absorb, int budget) {
  std::vector<double> kernel_row(budget), projected(budget), solved(budget);
  std::generate(kernel_row.begin(), kernel_row.end(), gaussian);
  double best = INFINITY;
  for (const char* triangle : {"U", "L"}) {
    for (int stride : {budget, budget + 8}) {
      Symmetric inverse(budget, stride, triangle), covariance(budget, stride, triangle);
      best = std::min(best, median_microseconds([&] {
        inverse.multiply(kernel_row, projected);
        if (absorb) {
          covariance.multiply(projected, solved);
          covariance.update(-1e-12, solved);
        } else {
          inverse.update(1e-12, projected);
          inverse.update(-1e-12, kernel_row);
        }
      }));
    }
  }
  return best;
}

double krls(bool learns, int budget, int features, double sigma) {
  using Point = dlib::matrix<double, 0, 1>;
  using Kernel = dlib::radial_basis_kernel<Point>;
  dlib::krls<Kernel> model(Kernel(0.5 / (sigma * sigma)), 0.001, budget);
  std::vector<Point> points(1 << 14, Point(features));
  for (Point& point : points) std::generate(point.begin(), point.end(), gaussian);
  size_t next = 0;
  auto learn = [&] {
    const Point& x = points[next++ % points.size()];
    model.train(x, std::sin(x(0)) + x(1) * x(2) / 2 + 0.1 * gaussian());
  };
  while (model.dictionary_size() < size_t(budget)) learn();
  if (learns) return median_microseconds(learn);
  volatile double prediction;
  return median_microseconds([&] { prediction = model(points[next++ % 1024]); });
}

}  // namespace

int main(int, char** arguments) {
  std::string what = arguments[1];
  if (what == "versions") {
    std::cout << openblas_get_config() << "; dlib " << DLIB_MAJOR_VERSION << "." << DLIB_MINOR_VERSION << "\n";
    return 0;
  }
  int budget = std::stoi(arguments[2]), features = std::stoi(arguments[3]);
  std::cout << (what == "absorb" || what == "window"
                    ? blas_update(what == "absorb", budget)
                    : krls(what == "krls-learn", budget, features, std::stod(arguments[4])))
            << "\n";
}
